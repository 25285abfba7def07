import { setTimeout as sleep } from 'node:timers/promises';
import { deleteSession, renameSession } from '#main/hermes/cli';
import { prepareEndpoint } from '#main/hermes/own-keys';
import { sessionToLoad } from '#main/hermes/session-to-load';
import { checkFolder } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import type { Chat } from './chat';
import { uncacheChat } from './offline';
import type { Workspace } from './workspace';

const STOP_WITHIN_MS = 10_000;
const CHECK_EVERY_MS = 50;

/** The sessions of its chain that Hermes has, oldest first. */
async function chainOf({ context }: Workspace, { view: { sessionId } }: Chat, signal: AbortSignal): Promise<string[]> {
  return sessionId === null ? [] : (await context.hermes.history()).chain(sessionId, signal);
}

export async function renameChat(workspace: Workspace, chat: Chat, title: string, signal: AbortSignal): Promise<void> {
  const tip = (await chainOf(workspace, chat, signal)).at(-1);
  if (tip) await renameSession(workspace.context.hermes, tip, title, signal);
  chat.details.change({ title, isNamed: !tip });
  chat.details.save();
}

/** Ending a viewer stops nothing, so its turn has to be stopped by name. */
async function stopInGateway(chat: Chat, signal: AbortSignal): Promise<void> {
  const isWorking = (): boolean => chat.view.session.isViewer && chat.view.can.stop;
  if (!isWorking()) return;
  chat.command({ type: 'stop' });
  for (let waited = 0; chat.view.stoppingSince !== null && waited < STOP_WITHIN_MS; waited += CHECK_EVERY_MS)
    await sleep(CHECK_EVERY_MS, undefined, { signal });
  if (!isWorking()) return;
  const cause = "Hermes's gateway is still working on this chat.";
  throw new FailureError({ kind: 'refused', cause, remedy: 'Delete it when that turn has ended.' });
}

/** The agent ends first: a live one would write the session back at its next save. */
export async function deleteChat(workspace: Workspace, chat: Chat, signal: AbortSignal): Promise<void> {
  await stopInGateway(chat, signal);
  await chat.endOtherWriter();
  await chat.handOver('cli', async () => undefined);
  const { hermes, database, index, cache } = workspace.context;
  let sessionIds: string[];
  try {
    sessionIds = await chainOf(workspace, chat, signal);
    for (const id of sessionIds.toReversed()) await deleteSession(hermes, id, signal);
  } catch (error) {
    await chat.handBack();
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
  if (!chat.details.canContinue) throw new FailureError(chat.details.whyNotContinue());
  if (sessionId === null || !chat.view.can.fork) {
    const cause = 'This chat cannot be forked yet.';
    throw new FailureError({ kind: 'refused', cause, remedy: 'Wait for a reply to finish.' });
  }
  const cwd = await checkFolder(context.hermes.host, folder ?? '~', signal);
  const stop = new AbortController();
  const restoreEndpoint = await prepareEndpoint(context.hermes, sessionId, signal);
  const { agent, initialized } = await context.pool.take(cwd, stop.signal);
  try {
    await initialized;
    const copyId = await agent.fork(await sessionToLoad(context.hermes, agent.greeting.quirks, sessionId, signal), cwd);
    const warning = await restoreEndpoint?.(agent);
    if (warning) workspace.open(copyId).notify({ type: 'trouble', failure: warning });
    return copyId;
  } finally {
    await agent.end();
  }
}
