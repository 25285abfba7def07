import { create } from 'zustand';
import { type Failure, toFailure } from '#shared/failure';
import type { sessionCalls, SessionPushes } from '#shared/ipc/sessions';
import type { ChatMark, Project, StoredChat } from '#shared/sessions';
import { caller, subscriber } from '../bridge';
import { attempt } from '../ui/toast-store';

export const callSessions = caller<typeof sessionCalls>();

const PAGE = 50;

export interface Filter {
  project: Project | null;
  automated: boolean;
}

export interface Sessions extends Filter {
  /** Null until the first read has answered. */
  chats: StoredChat[] | null;
  cursor: string | null;
  cachedAt: number | null;
  pinned: StoredChat[];
  marks: ChatMark[];
  failure: Failure | null;
}

export const useSessions = create<Sessions>(() => ({
  project: null,
  automated: false,
  chats: null,
  cursor: null,
  cachedAt: null,
  pinned: [],
  marks: [],
  failure: null,
}));

/** Reads run one at a time, so that each builds on the last. */
let reads = Promise.resolve();

function read(work: (state: Sessions) => Promise<Partial<Sessions>>): void {
  reads = reads.then(async () => {
    try {
      useSessions.setState({ ...(await work(useSessions.getState())), failure: null });
    } catch (error) {
      useSessions.setState({ failure: toFailure(error) });
    }
  });
}

function queryOf({ project, automated }: Filter): { automated: boolean; folder?: string; sessionIds?: string[] } {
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

export function setFilter(change: Partial<Filter>): void {
  useSessions.setState(change);
  reloadSessions();
}

export function mirrorSessions(): void {
  const on = subscriber<SessionPushes>();
  on('sessions.changed', reloadSessions);
  on('sessions.marked', (marks) => useSessions.setState({ marks }));
  attempt(callSessions('sessions.marks', undefined).then((marks) => useSessions.setState({ marks })));
  reloadSessions();
}
