import { openChat } from '../sessions/navigation';
import { closeDialog } from '../ui/dialog-store';

/** Closes the dialog, which would cover the chat. */
export function leaveForChat(chatId: string): void {
  closeDialog();
  openChat(chatId);
}
