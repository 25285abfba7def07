import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import { splitCalls, type SplitPushes, type SplitSnapshot } from '#shared/ipc/split';
import { mapSplit } from '#shared/split';
import { ChatMirrors } from '../chat-mirrors';
import type { PageChannel } from '../page-channel';
import { rememberSplit } from '../split-memory';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  chats: WatchedChats;
  store: Pick<Store, 'kept'>;
  signal: AbortSignal;
}

/** Which chats a window has in its panes or watches, and the page's copies of them. */
export function serveSplit({ page, workspace, chats, store, signal }: Parts): void {
  const push = page.pusher<SplitPushes>();
  const mirrors = new ChatMirrors((chatId, patch) => push('chat.changed', { chatId, patch }));
  let lastStep = 0;
  let inPanes: Chat[] = [];

  const snapshot = (entered: Chat[]): SplitSnapshot => {
    rememberSplit(store, workspace, chats.split);
    inPanes = chats.split.panes.map(({ chat }) => chat);
    const split = mapSplit(chats.split, ({ id }) => id);
    const { paused } = mirrors;
    for (const chat of paused) {
      if (entered.includes(chat)) mirrors.resume(chat);
      else if (!workspace.isRecent(chat)) mirrors.stop(chat);
    }
    const whole = entered.filter((chat) => !paused.includes(chat)).map((chat) => mirrors.start(chat));
    return { split, entered: whole, kept: mirrors.paused.map(({ id }) => id), step: lastStep };
  };
  chats.splitChanged.add((entered) => push('chat.shown', snapshot(entered)));
  // A new chat's folder can change with no change of the panes.
  signal.addEventListener('abort', () => rememberSplit(store, workspace, chats.split));
  // The page keeps only what leaves a pane, which is a chat that the last snapshot had in one.
  chats.left.add((chat) => (inPanes.includes(chat) ? mirrors.pause(chat) : mirrors.stop(chat)));
  chats.removed.add((chat) => {
    mirrors.stop(chat);
    push('chat.deleted', { chatId: chat.id });
  });

  /** A step that fails is answered too, so that the page goes back to the panes as they are. */
  const takeStep = (step: number, change: () => void): void => {
    lastStep = step;
    try {
      change();
    } catch (error) {
      push('chat.shown', snapshot([]));
      throw error;
    }
  };

  page.serve(splitCalls, {
    'chat.current': () => {
      lastStep = 0;
      chats.resetForNewPage();
      for (const chat of mirrors.paused) mirrors.stop(chat);
      return snapshot(chats.split.panes.map(({ chat }) => chat));
    },
    'chat.create': ({ step, chatId, folder, beside }) =>
      takeStep(step, () => chats.focus(workspace.create(chatId, folder), beside)),
    'chat.show': ({ step, chatId, beside }) => takeStep(step, () => chats.focus(workspace.open(chatId), beside)),
    'chat.closePane': ({ step, chatId }) => takeStep(step, () => chats.closePane(workspace.open(chatId))),
    'chat.hidden': (chatIds) => chats.setHidden(chatIds),
    'chat.watch': ({ watchId, chatId }) => {
      const chat = workspace.open(chatId);
      chats.watch(watchId, chat);
      push('chat.watched', { ...mirrors.start(chat), watchId });
    },
    'chat.unwatch': ({ watchId }) => chats.unwatch(watchId),
  });
}
