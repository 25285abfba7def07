import { leavePalette } from '../commands/leave-palette';
import { openChat } from '../sessions/navigation';
import { attempt } from '../ui/toast-store';

/** Closes the dialog, which would cover the chat. It must first give the focus back, or that would undo the choice. */
export function leaveForChat(chatId: string): void {
  attempt(leavePalette(() => openChat(chatId), []));
}
