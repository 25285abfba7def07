import { app, Notification } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { WaitingRequest, WindowPushes } from '#shared/ipc/window';
import { replyText, type Turn } from '#shared/transcript/model';
import type { Desktop } from '../desktop';
import type { Scope } from '../scope';

const BODY_CHARS = 140;

/** A notification that is collected loses its click. */
const showing = new Map<string, Notification>();

export function waitingRequests({ scopes }: Desktop): WaitingRequest[] {
  return scopes.flatMap(({ workspace: { server, chats } }) =>
    chats.flatMap(({ view }) =>
      view.requests
        .filter(({ expired }) => !expired)
        .map(() => ({ server, chatId: view.id, title: view.title ?? 'New chat' })),
    ),
  );
}

/** Tells the user of what happens where they are not looking. */
export function drawAttention(scope: Scope): void {
  const { desktop, window, workspace, signal } = scope;
  const push = scope.pusher<WindowPushes>();
  const isInFront = (): boolean => !window.isDestroyed() && window.isVisible() && window.isFocused();
  const count = (): void => void app.setBadgeCount(waitingRequests(desktop).length);
  signal.addEventListener('abort', count);

  const notify = ({ id, view }: Chat, text: string): void => {
    const letters = Array.from(text.trim().split('\n', 1).join(''));
    const body = letters.length > BODY_CHARS ? `${letters.slice(0, BODY_CHARS - 1).join('')}…` : letters.join('');
    const notification = new Notification({ title: view.title ?? 'Hermes', body });
    notification.on('click', () => scope.reveal(id)).on('close', () => showing.delete(id));
    showing.set(id, notification);
    notification.show();
  };

  const onEnded = async (chat: Chat, turn: Turn): Promise<void> => {
    if (turn.outcome.type === 'stopped') return;
    const { plainText } = await import('#shared/plain-text');
    const text = turn.outcome.type === 'failed' ? turn.outcome.failure.cause : plainText(replyText(turn));
    if (chat === scope.chat && turn.outcome.type === 'done' && text !== '')
      push('window.replied', { turnId: turn.id, text });
    if (!isInFront() && desktop.store.settings.notifyWhenDone)
      notify(chat, text || (turn.note ?? 'Hermes has finished.'));
  };

  workspace.eachChat((chat) => {
    let known = chat.view.requests;
    chat.turnEnded.add((turn) => void onEnded(chat, turn));
    chat.changed.add(({ requests }) => {
      if (requests === known) return;
      const asked = requests.find(({ id, expired }) => !expired && !known.some((old) => old.id === id));
      known = requests;
      count();
      if (asked && !(chat === scope.chat && scope.showsChat && isInFront()))
        notify(chat, `Needs your permission: ${asked.subject || asked.diffs[0]?.path}`);
    });
  });
}
