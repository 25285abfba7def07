import { create } from 'zustand';
import { type Failure, toFailure } from '#shared/failure';
import type { sessionCalls, SessionPushes } from '#shared/ipc/sessions';
import type { ChatListQuery, ChatMark, Project, StoredChat } from '#shared/sessions';
import { caller, subscriber } from '../bridge';
import { useTerminals } from '../terminal/terminal-store';
import { attempt } from '../ui/toast-store';
import { selectOnly } from './selection';
import { terminalRows } from './terminal-rows';

export const callSessions = caller<typeof sessionCalls>();

const PAGE = 50;

export interface Filter {
  project: Project | null;
  automated: boolean;
  /** Whether the archived chats are listed, in place of the others. */
  archived: boolean;
}

export interface Sessions extends Filter {
  /** Null until the first read has answered. */
  chats: StoredChat[] | null;
  cursor: string | null;
  cachedAt: number | null;
  pinned: StoredChat[];
  marks: ChatMark[];
  terminals: ChatMark[];
  failure: Failure | null;
}

export const useSessions = create<Sessions>(() => ({
  project: null,
  automated: false,
  archived: false,
  chats: null,
  cursor: null,
  cachedAt: null,
  pinned: [],
  marks: [],
  terminals: [],
  failure: null,
}));

/** `edits` counts the chats that were renamed, filed or deleted here, so that a search is run again after each. */
export const useSearch = create(() => ({ query: '', edits: 0 }));

export function noteEdit(): void {
  useSearch.setState(({ edits }) => ({ edits: edits + 1 }));
}

/** Reads run one at a time, so that each builds on the last. */
let reads = Promise.resolve();

function read(work: (state: Sessions) => Promise<Partial<Sessions>>): void {
  reads = reads.then(async () => {
    try {
      const before = useSessions.getState();
      const after = await work(before);
      if (before.archived === useSessions.getState().archived) useSessions.setState({ ...after, failure: null });
    } catch (error) {
      useSessions.setState({ failure: toFailure(error) });
    }
  });
}

function queryOf({ project, automated, archived }: Filter): Omit<ChatListQuery, 'limit'> {
  // Whatever was archived can be found again, whichever filter it was listed under.
  if (archived) return { automated: true, archived: 'only' };
  return { automated, ...(project && { folder: project.path, sessionIds: project.sessionIds }) };
}

let isReloadQueued = false;

export function reloadSessions(): void {
  if (isReloadQueued) return;
  isReloadQueued = true;
  read(async (state) => {
    isReloadQueued = false;
    const limit = Math.max(PAGE, state.chats?.length ?? 0);
    const { chats, cursor, cachedAt = null } = await callSessions('sessions.list', { ...queryOf(state), limit });
    return {
      chats,
      cursor,
      cachedAt,
      pinned: cachedAt === null ? await callSessions('sessions.pinned', undefined) : state.pinned,
    };
  });
}

export function loadMoreSessions(): void {
  const asked = useSessions.getState().cursor;
  read(async ({ cursor, chats, ...filter }) => {
    if (cursor === null || cursor !== asked) return {};
    const next = await callSessions('sessions.list', { ...queryOf(filter), limit: PAGE, cursor });
    return { chats: [...(chats ?? []), ...next.chats], cursor: next.cursor };
  });
}

/** Shows it before the next read, which is slow over a link, and leaves the pinned chats as they are when offline. */
export function noteArchived(chatIds: string[], isArchived: boolean): void {
  const filed = (chat: StoredChat): StoredChat =>
    chatIds.includes(chat.chatId ?? chat.sessionId) ? { ...chat, isArchived } : chat;
  useSessions.setState(({ chats, pinned }) => ({ chats: chats && chats.map(filed), pinned: pinned.map(filed) }));
}

export function setFilter(change: Partial<Filter>): void {
  const { archived } = useSessions.getState();
  const isOtherList = archived !== (change.archived ?? archived);
  useSessions.setState({ ...change, ...(isOtherList && { chats: null, cursor: null, cachedAt: null, failure: null }) });
  selectOnly([]);
  reloadSessions();
}

function setMarks(marks: ChatMark[]): void {
  useSessions.setState(({ terminals }) => ({ marks, terminals: terminalRows(terminals, marks) }));
}

export function mirrorSessions(): void {
  const on = subscriber<SessionPushes>();
  on('sessions.changed', reloadSessions);
  on('sessions.marked', setMarks);
  useTerminals.subscribe(() => setMarks(useSessions.getState().marks));
  attempt(callSessions('sessions.marks', undefined).then(setMarks));
  reloadSessions();
}
