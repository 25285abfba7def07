import { type ChatStore, perChat } from '../chat/chat-store';

/** Element ids. Several composers can be on the page, so each chat has its own. */
export const composerIds = perChat(() => {
  const suffix = crypto.randomUUID();
  return { field: `composer-${suffix}`, picker: `file-picker-${suffix}`, suggestions: `suggestions-${suffix}` };
});

export function focusComposer(chat: ChatStore): void {
  document.getElementById(composerIds(chat).field)?.focus();
}
