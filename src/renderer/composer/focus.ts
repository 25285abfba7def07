import { type ChatStore, perChat } from '../chat/chat-store';
import { focusedChat } from '../chat/watched-chats';

/** Element ids. Several composers can be on the page, so each chat has its own. */
export const composerIds = perChat(() => {
  const suffix = crypto.randomUUID();
  return { field: `composer-${suffix}`, picker: `file-picker-${suffix}`, suggestions: `suggestions-${suffix}` };
});

/** A call that comes late must not pull the keys into a pane that the user has left. */
export function focusComposer(chat: ChatStore): void {
  if (chat === focusedChat()) document.getElementById(composerIds(chat).field)?.focus();
}
