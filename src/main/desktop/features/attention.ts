import { app, type BrowserWindow, Notification } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import type { ChatView } from '#shared/chat';
import type { WaitingRequest, WindowPushes } from '#shared/ipc/window';
import { replyText, type Turn } from '#shared/transcript/model';
import type { OpenWindows } from '../open-windows';
import type { PageChannel } from '../page-channel';
import type { Scope } from '../scope';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  workspace: Pick<Workspace, 'eachChat'>;
  chats: Pick<WatchedChats, 'focused' | 'isInView'>;
  store: Pick<Store, 'settings'>;
  windows: Pick<OpenWindows, 'scopes'>;
  /** Brings this window up at that chat. */
  reveal: (chatId: string) => void;
  signal: AbortSignal;
}

const BODY_CHARS = 140;

/** Held here because a notification that is garbage-collected no longer reports its click. */
const showing = new Map<string, Notification>();

/** The permission requests and questions that a chat waits on, each with what a notification says of it. */
function waitingIn({ requests, questions }: ChatView): { id: string; text: string }[] {
  return [
    ...requests
      .filter(({ expired }) => !expired)
      .map(({ id, subject, diffs, reason }) => ({
        id,
        text: `Needs your permission: ${subject.trim() || (diffs[0]?.path ?? reason)}`,
      })),
    ...questions.map(({ id, message }) => ({ id, text: `Needs your answer: ${message.trim()}` })),
  ];
}

export function waitingRequests({ scopes }: Pick<OpenWindows, 'scopes'>): WaitingRequest[] {
  return scopes.flatMap(({ workspace: { server, chats } }) =>
    chats.flatMap(({ view }) =>
      waitingIn(view).map(({ text }) => ({
        server,
        chatId: view.id,
        title: view.title ?? 'New chat',
        summary: firstLine(text),
      })),
    ),
  );
}

/** Brings the window up at that chat, with the focus on the answer. */
export function revealRequest(scope: Scope | undefined, chatId: string): void {
  if (!scope || scope.signal.aborted) return;
  scope.reveal();
  scope.chats.focus(scope.workspace.open(chatId));
  scope.page.pusher<WindowPushes>()('window.atRequest', null);
}

function firstLine(text: string): string {
  const letters = Array.from(text.trim().split('\n', 1).join(''));
  return letters.length > BODY_CHARS ? `${letters.slice(0, BODY_CHARS - 1).join('')}…` : letters.join('');
}

/** Tells the user of what happens where they are not looking. */
export function drawAttention({ page, window, workspace, chats, store, windows, reveal, signal }: Parts): void {
  const push = page.pusher<WindowPushes>();
  const isInFront = (): boolean => !window.isDestroyed() && window.isVisible() && window.isFocused();
  const tellWaiting = (): void => {
    const waiting = waitingRequests(windows);
    app.setBadgeCount(waiting.length);
    for (const scope of windows.scopes) scope.page.pusher<WindowPushes>()('window.waitingChanged', waiting);
  };
  signal.addEventListener('abort', tellWaiting);

  const notify = ({ id, view }: Chat, text: string, onClick = (): void => reveal(id)): void => {
    const notification = new Notification({ title: view.title ?? 'Hermes', body: firstLine(text) });
    notification.on('click', onClick).on('close', () => showing.delete(id));
    showing.set(id, notification);
    notification.show();
  };

  const onEnded = async (chat: Chat, turn: Turn): Promise<void> => {
    if (turn.outcome.type === 'stopped') return;
    const { plainText } = await import('#shared/plain-text');
    const text = turn.outcome.type === 'failed' ? turn.outcome.failure.cause : plainText(replyText(turn));
    if (chat === chats.focused && turn.outcome.type === 'done' && text !== '')
      push('window.replied', { turnId: turn.id, text });
    if (!isInFront() && store.settings.notifyWhenDone) notify(chat, text || (turn.note ?? 'Hermes has finished.'));
  };

  workspace.eachChat((chat) => {
    let known = chat.view;
    chat.turnEnded.add((turn) => void onEnded(chat, turn));
    chat.changed.add((view) => {
      const before = known;
      known = view;
      if (view.requests === before.requests && view.questions === before.questions && view.title === before.title)
        return;
      const asked = waitingIn(view).find(({ id }) => !waitingIn(before).some((old) => old.id === id));
      tellWaiting();
      if (asked && !(chats.isInView(chat) && isInFront()))
        notify(chat, asked.text, () =>
          revealRequest(
            windows.scopes.find((scope) => scope.page === page),
            chat.id,
          ),
        );
    });
  });
}
