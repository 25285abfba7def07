import type { ChatStore } from '../chat/chat-store';

export function askForProvider(_chat: ChatStore): void {
  throw new Error('Not built yet.');
}
