import type { ChatStore } from '../chat/chat-store';
import { focusedChat } from '../chat/watched-chats';
import { askInDialog } from '../ui/ask-in-dialog';
import { late } from '../ui/late';
import type { Choices, ConflictQuestion } from './ConflictDialog';

const ConflictDialog = late(() => import('./ConflictDialog'));

/** Null if the user cancels. */
export function askAboutConflicts(chat: ChatStore, question: ConflictQuestion): Promise<Choices | null> {
  return askInDialog<Choices>((answer) => {
    const { id, title } = chat.getState();
    const otherChat = id === focusedChat().getState().id ? null : (title ?? 'New chat');
    return <ConflictDialog {...question} otherChat={otherChat} onChosen={answer} />;
  });
}
