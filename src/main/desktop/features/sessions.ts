import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import { deleteChat, renameChat } from '#main/chat/chat-actions';
import { asListed, withOwnTitles } from '#main/chat/chat-details';
import { ChatMarks } from '#main/chat/chat-marks';
import { forkChat } from '#main/chat/forks';
import { listChats } from '#main/chat/offline';
import { Pins } from '#main/chat/pins';
import type { Workspace } from '#main/chat/workspace';
import { cliMayHarmGateway } from '#main/hermes/cli';
import { listProfiles } from '#main/hermes/install';
import { readScarfProjects } from '#main/hermes/scarf';
import type { Store } from '#main/store/store';
import { folderName } from '#shared/folder-name';
import { sessionCalls, type SessionPushes } from '#shared/ipc/sessions';
import type { StoredChat } from '#shared/sessions';
import { toMarkdown } from '#shared/transcript/to-markdown';
import type { PageChannel } from '../page-channel';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  workspace: Workspace;
  chats: Pick<WatchedChats, 'focus' | 'focused' | 'remove' | 'replace' | 'isInView' | 'viewChanged'>;
  store: Store;
  switchProfile: (profile: string) => Promise<void>;
  signal: AbortSignal;
}

export function serveSessions({ page, window, workspace, chats, store, switchProfile, signal }: Parts): void {
  const { hermes, index } = workspace.context;
  const push = page.pusher<SessionPushes>();
  const pins = new Pins(store, workspace.server.id);
  const marks = new ChatMarks(workspace, store, signal, chats);
  const { archive, unread } = marks;
  marks.changed.add((all) => push('sessions.marked', all));
  const changed = (): void => {
    marks.update();
    push('sessions.changed', null);
  };

  const asFiled = async (stored: StoredChat[]): Promise<StoredChat[]> => {
    const unreadOnes = await unread.among(stored);
    return stored.map((chat) => ({ ...chat, isArchived: archive.isArchived(chat), isUnread: unreadOnes.has(chat) }));
  };

  for (const change of [workspace.historyChanged, archive.changed, unread.caughtUp]) change.add(changed);
  workspace.eachChat(({ details }) =>
    details.moved.add((from) => {
      pins.move(from, details.entry.sessionId ?? from);
      changed();
    }),
  );

  let reading = new AbortController();
  const latestOnly = (): AbortSignal => {
    reading.abort();
    reading = new AbortController();
    return AbortSignal.any([signal, reading.signal]);
  };
  const loadBackTo = async (chatId: string, row: number | undefined): Promise<string | null> => {
    const { timeline, view } = workspace.open(chatId);
    if (view.sessionId === null || row === undefined) return null;
    const key = await (await hermes.history()).locate(view.sessionId, row, signal);
    return key && timeline.loadBackTo(key);
  };

  page.serve(sessionCalls, {
    'sessions.list': async (query) => {
      const list = await listChats(workspace.context, query, signal, archive);
      return list.cachedAt === undefined ? { ...list, chats: await asFiled(list.chats) } : list;
    },
    'sessions.missingDatabase': async () => (await hermes.history()).missingPath(signal),
    'sessions.marks': () => marks.all(),
    'sessions.pinned': async () => {
      const pinned = await pins.chats(await hermes.history(), signal);
      return asFiled(await asListed(pinned, workspace.context, signal));
    },
    'sessions.pin': ({ sessionId, pinned }) => {
      pins.set(sessionId, pinned);
      changed();
    },
    'sessions.archive': ({ chatId, archived }) => (archived ? archive.add(chatId) : archive.restore(chatId)),
    'sessions.markUnread': async (asked) => {
      if (asked.unread) unread.flag(asked.chatIds);
      else await unread.markRead(asked.chatIds);
      changed();
    },
    'sessions.markAllRead': () => unread.markAllRead(),
    'sessions.projects': async () => {
      const [install, history] = [await hermes.install(), await hermes.history()];
      const [{ projects, problems }, folders] = await Promise.all([
        readScarfProjects(hermes.host, install, signal),
        history.folders(signal),
      ]);
      const others = folders.filter((folder) => !projects.some(({ path }) => path === folder));
      return {
        projects: [...projects, ...others.map((path) => ({ name: folderName(path), path, sessionIds: [] }))],
        problems,
      };
    },
    'sessions.search': async (query) => {
      const hits = await (await hermes.history()).search(query, latestOnly());
      const found = new Set<string | null | undefined>(hits.map(({ chat }) => chat.sessionId));
      // An original shows only with a match that its copy lacks.
      const shown = hits.filter(({ chat }) => !found.has(index.lastCopyOf(chat.sessionId)?.sessionId));
      const filed = await asFiled(
        withOwnTitles(
          shown.map(({ chat }) => chat),
          index,
        ),
      );
      return shown.map((hit, place) => ({ ...hit, chat: filed[place] ?? hit.chat }));
    },
    'sessions.titled': async (query) => {
      const titled = await (await hermes.history()).titled(query, signal);
      return asFiled(await asListed(titled, workspace.context, signal));
    },
    'sessions.reach': ({ chatId, row }) => loadBackTo(chatId, row),
    'sessions.loadMatches': async ({ chatId, text }) => {
      const { timeline, view } = workspace.open(chatId);
      if (view.sessionId === null) return;
      const rows = await (await hermes.history()).find(view.sessionId, text, latestOnly());
      await loadBackTo(chatId, rows[0]);
      await timeline.idle();
      const wanted = new Set(rows);
      await timeline.loadResults(({ row }) => wanted.has(row));
    },
    'sessions.gatewayAtRisk': () => cliMayHarmGateway(hermes, signal),
    'sessions.rename': ({ chatId, title }) =>
      workspace.withChat(chatId, (chat) => renameChat(workspace, chat, title, signal)).then(changed),
    'sessions.delete': ({ chatId }) =>
      workspace.withChat(chatId, async (chat) => {
        const failure = await deleteChat(workspace, chat, signal);
        pins.forget(chat.view.sessionId ?? chat.id);
        unread.unflag([chat.id]);
        chats.remove(chat, () => workspace.create(randomUUID(), chat.view.folder));
        if (failure) chats.focused.notify({ type: 'trouble', failure });
        changed();
      }),
    'sessions.fork': ({ chatId, point }) =>
      workspace.withChat(chatId, async (original) => {
        const { focused } = chats;
        const fork = await forkChat(workspace, original, signal, point);
        chats.replace(original, fork);
        // By now the user may be typing in another chat.
        if (chats.focused === focused) chats.focus(fork);
        changed();
        return chats.focused === fork;
      }),
    'sessions.export': async ({ chatId, format }) => {
      const { title, sessionId, folder, turns } = await workspace.withChat(chatId, async (chat) => {
        await chat.timeline.loadAll();
        return { ...chat.view, turns: chat.timeline.shown };
      });
      const name = `${(title ?? 'chat').replace(/[^\p{L}\p{N} _-]+/gu, ' ').trim()}.${format}`;
      const { filePath } = await dialog.showSaveDialog(window, { defaultPath: join(app.getPath('downloads'), name) });
      if (!filePath) return null;
      const json = (): string => JSON.stringify({ title, sessionId, folder, turns }, null, 2);
      await writeFile(filePath, format === 'md' ? toMarkdown(turns, { toolOutput: true }) : json());
      return filePath;
    },
    'sessions.profiles': async () => {
      const install = await hermes.install();
      return { current: install.profile, all: await listProfiles(hermes.host, install, signal) };
    },
    'sessions.switchProfile': switchProfile,
  });
}
