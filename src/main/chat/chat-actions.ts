import { deleteSession, renameSession } from '#main/hermes/cli';
import { checkFolder } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import type { Chat } from './chat';
import { sessionToLoad } from './chat-reading';
import { uncacheChat } from './offline';
import type { Workspace } from './workspace';

/** The sessions of its chain that Hermes has, oldest first. */
async function chainOf({ context }: Workspace, { view: { sessionId } }: Chat, signal: AbortSignal): Promise<string[]> {
  return sessionId === null ? [] : (await context.hermes.history()).chain(sessionId, signal);
}

export async function renameChat(workspace: Workspace, chat: Chat, title: string, signal: AbortSignal): Promise<void> {
  const tip = (await chainOf(workspace, chat, signal)).at(-1);
  if (tip) await renameSession(workspace.context.hermes, tip, title, signal);
  chat.details.change({ title });
}

/** The agent ends first: a live one would write the session back at its next save. */
export async function deleteChat(workspace: Workspace, chat: Chat, signal: AbortSignal): Promise<void> {
  await chat.reclaim();
  await chat.yieldTo('cli', async () => undefined);
  const { hermes, database, index, cache } = workspace.context;
  let sessionIds: string[];
  try {
    sessionIds = await chainOf(workspace, chat, signal);
    for (const id of sessionIds.toReversed()) await deleteSession(hermes, id, signal);
  } catch (error) {
    await chat.regain();
    throw error;
  }
  await workspace.release(chat);
  database.erase(() => {
    index.remove(chat.id);
    if (cache) uncacheChat(cache, [chat.view.sessionId ?? '', ...sessionIds]);
  });
}

/** Gives the copy's session id. The copy is made by a process of its own, so that it too has one writer. */
export async function forkChat(workspace: Workspace, chat: Chat, signal: AbortSignal): Promise<string> {
  const { context } = workspace;
  const { sessionId, folder } = await chat.details.complete(signal);
  if (sessionId === null || chat.view.open)
    throw busy('This chat cannot be forked yet.', 'Wait for a reply to finish.');
  const cwd = await checkFolder(context.hermes.host, folder ?? '~', signal);
  const stop = new AbortController();
  const { agent, initialized, restoreEndpoint } = await context.pool.takeFor(sessionId, cwd, stop.signal);
  try {
    await initialized;
    const copyId = await agent.fork(await sessionToLoad(context, agent.greeting.quirks, sessionId, signal), cwd);
    const warning = await restoreEndpoint?.();
    if (warning) workspace.open(copyId).notify({ type: 'trouble', failure: warning });
    return copyId;
  } finally {
    await agent.end();
  }
}

/** Every turn with every result. It fails rather than give a part for the whole. */
export async function wholeChat({ timeline }: Chat): Promise<Turn[]> {
  await timeline.settled();
  await timeline.reach(null);
  await timeline.settled();
  await timeline.loadResults(() => true);
  if (timeline.status.failure) throw new FailureError(timeline.status.failure);
  if (timeline.status.hasEarlier) throw busy('The chat was left before all of it had been read.', 'Try again.');
  return timeline.shown;
}

function busy(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'refused', cause, remedy });
}
