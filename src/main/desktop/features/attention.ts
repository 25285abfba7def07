import type { Notification } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { Store } from '#main/store/store';
import type { WaitingRequest, WindowPushes } from '#shared/ipc/window';
import { replyText, type Turn } from '#shared/transcript/model';
import { beckon } from '../attention/beckon';
import { notify } from '../attention/notify';
import { type Ask, asksIn, firstLine, revealRequest } from '../attention/waiting';
import type { OpenWindows } from '../open-windows';
import type { Scope } from '../scope';

/** The requests and questions of chats, in every window. */
export function waitingRequests({ scopes }: Pick<OpenWindows, 'scopes'>): WaitingRequest[] {
  return scopes.flatMap((scope) =>
    asksIn(scope).flatMap(({ chatId, title, text }) =>
      chatId === null
        ? []
        : { server: scope.workspace.server, chatId, title: title ?? 'New chat', summary: firstLine(text) },
    ),
  );
}

function isInFront({ window }: Scope): boolean {
  return !window.isDestroyed() && window.isVisible() && !window.isMinimized() && window.isFocused();
}

/** Tells of a turn that has ended: to the page, and by a notification if the user is elsewhere. */
export function announceReplies(scope: Scope, store: Pick<Store, 'settings'>): void {
  const { page, workspace, chats } = scope;
  /** The latest of each chat. */
  const notifications = new Map<string, Notification>();

  const onEnded = async (chat: Chat, turn: Turn): Promise<void> => {
    if (turn.outcome.type === 'stopped') return;
    const { plainText } = await import('#shared/plain-text');
    const text = turn.outcome.type === 'failed' ? turn.outcome.failure.cause : plainText(replyText(turn));
    if (chat === chats.focused && turn.outcome.type === 'done' && text !== '')
      page.pusher<WindowPushes>()('window.replied', { turnId: turn.id, text });
    if (isInFront(scope) || !store.settings.notifyWhenDone) return;
    notifications.get(chat.id)?.close();
    notifications.set(chat.id, notifyOfReply(scope, chat.id, chat.view.title, text || turn.note));
  };
  workspace.eachChat((chat) => chat.turnEnded.add((turn) => void onEnded(chat, turn)));
}

/** Apart from `announceReplies`, so that the notification does not keep the chat and its turn in memory. */
function notifyOfReply(scope: Scope, chatId: string, title: string | null, text?: string | null): Notification {
  return notify(scope.platform, scope.workspace.context.log, {
    title,
    text: text ?? 'Hermes has finished.',
    needsAnswer: false,
    onClick: () => scope.reveal(chatId),
  });
}

/** Calls the user to whatever waits for an answer out of sight, and takes the call back once it no longer waits. */
export function announceRequests(scope: Scope, { waitingChanged }: Pick<OpenWindows, 'waitingChanged'>): void {
  const { window, platform, workspace, chats, backend, signal } = scope;
  /** By the key of each ask that waits. Null for one that came in plain sight. */
  const notifications = new Map<string, Notification | null>();
  const beckonEnds: (() => void)[] = [];

  const stopBeckoning = (): void => beckonEnds.splice(0).forEach((end) => end());
  const tellOthers = (): void => waitingChanged.emit();

  const announce = ({ chatId, title, text }: Ask): Notification | null => {
    if (!isInFront(scope)) beckonEnds.push(beckon(platform, scope, tellOthers));
    else if (chatId === null || chats.isInView(workspace.open(chatId))) return null;
    const onClick = (): void => revealRequest(scope, chatId);
    return notify(platform, workspace.context.log, { title, text, needsAnswer: true, onClick });
  };

  const update = (): void => {
    const asks = signal.aborted || window.isDestroyed() ? [] : asksIn(scope);
    for (const [key, notification] of notifications) {
      if (asks.some((ask) => ask.key === key)) continue;
      notification?.close();
      notifications.delete(key);
    }
    for (const ask of asks) if (!notifications.has(ask.key)) notifications.set(ask.key, announce(ask));
    if (asks.length === 0) stopBeckoning();
    tellOthers();
  };

  workspace.eachChat((chat) => {
    let known = chat.view;
    chat.changed.add((view) => {
      const before = known;
      known = view;
      if (view.requests !== before.requests || view.questions !== before.questions || view.title !== before.title)
        update();
    });
  });
  backend.questions.changed.add(update);
  chats.removed.add(update);
  // Windows forgets the mark on a taskbar button while its window is hidden.
  window.on('focus', stopBeckoning).on('show', tellOthers);
  signal.addEventListener('abort', () => {
    window.off('focus', stopBeckoning).off('show', tellOthers);
    update();
  });
}
