import type { ChatView } from '#shared/chat';

export function showArchived(): void {
  throw new Error('Not built yet.');
}

export function archiveChat(_view: ChatView): void {
  throw new Error('Not built yet.');
}

export function togglePin(_view: ChatView): void {
  throw new Error('Not built yet.');
}
