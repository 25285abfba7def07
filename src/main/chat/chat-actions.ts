import { setTimeout as sleep } from 'node:timers/promises';
import { deleteSession, renameSession } from '#main/hermes/cli';
import { type Failure, FailureError, toFailure } from '#shared/failure';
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

/**
 * The agent ends first: a live one would write the session back at its next save. Gives why the chat's snapshots are
 * still there, if they are.
 */
export async function deleteChat(workspace: Workspace, chat: Chat, signal: AbortSignal): Promise<Failure | null> {
  // An undo that was cut off here could never be finished, since its record goes with the chat.
  chat.changes.undoer.cancel();
  await chat.changes.undoer.idle();
  await stopInGateway(chat, signal);
  await chat.endOtherWriter();
  await chat.handOver('cli', async () => undefined);
  const { hermes, database, index, cache, snapshots } = workspace.context;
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
  return snapshots.forget(chat.id, signal).then(() => null, snapshotsLeft);
}

function snapshotsLeft(error: unknown): Failure {
  const { kind, cause, details } = toFailure(error);
  return {
    kind,
    cause: `The chat was deleted, but its snapshots are still on the disk. ${cause}`,
    remedy: 'They go when newer snapshots need the room.',
    details,
  };
}
