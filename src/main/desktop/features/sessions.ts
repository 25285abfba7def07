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
import { toMarkdown } from '#shared/transcript/to-markdown';
import type { PageChannel } from '../page-channel';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  workspace: Workspace;
  chats: Pick<WatchedChats, 'focus' | 'focused' | 'remove'>;
  store: Store;
  switchProfile: (profile: string) => Promise<void>;
  signal: AbortSignal;
}

export function serveSessions({ page, window, workspace, chats, store, switchProfile, signal }: Parts): void {
  const { hermes, index } = workspace.context;
  const push = page.pusher<SessionPushes>();
  const pins = new Pins(store, workspace.server.id);
  const marks = new ChatMarks(workspace, store, signal);
  marks.changed.add((all) => push('sessions.marked', all));
  const changed = (): void => {
    marks.update();
    push('sessions.changed', null);
  };

  workspace.historyChanged.add(changed);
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
    'sessions.list': (query) => listChats(workspace.context, query, signal),
    'sessions.missingDatabase': async () => (await hermes.history()).missingPath(signal),
    'sessions.marks': () => marks.all(),
    'sessions.pinned': async () => {
      const pinned = await pins.chats(await hermes.history(), signal);
      return asListed(pinned, workspace.context, signal);
    },
    'sessions.pin': ({ sessionId, pinned }) => {
      pins.set(sessionId, pinned);
      changed();
    },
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
      return hits
        .filter(({ chat }) => !found.has(index.lastCopyOf(chat.sessionId)?.sessionId))
        .flatMap((hit) => withOwnTitles([hit.chat], index).map((chat) => ({ ...hit, chat })));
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
      renameChat(workspace, workspace.open(chatId), title, signal).then(changed),
    'sessions.delete': async ({ chatId }) => {
      const chat = workspace.open(chatId);
      const failure = await deleteChat(workspace, chat, signal);
      chats.remove(chat, () => workspace.create(randomUUID(), chat.view.folder));
      if (failure) chats.focused.notify({ type: 'trouble', failure });
      changed();
    },
    'sessions.fork': async ({ chatId, point }) => {
      chats.focus(await forkChat(workspace, workspace.open(chatId), signal, point));
      changed();
    },
    'sessions.export': async ({ chatId, format }) => {
      const chat = workspace.open(chatId);
      await chat.timeline.loadAll();
      const turns = chat.timeline.shown;
      const { title, sessionId, folder } = chat.view;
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
