// What is done for a chat that stays in view, so that a message which is pasted and sent at once need not wait.
import { setTimeout as sleep } from 'node:timers/promises';
import { whyNotStartUnasked } from '#main/hermes/spare-inputs';
import { checkFolder } from '#main/host/paths';
import type { RemoteHost } from '#main/host/remote/remote-host';
import { messageOf } from '#shared/failure';
import type { Chat } from './chat';
import type { ChatContext } from './context';

/** A chat that is only passed on the way to another starts nothing. */
const AGENT_AFTER_MS = 750;

/** The agent has the processor first. */
const SNAPSHOT_AFTER_MS = 2000;

/**
 * Has a spare agent wait in a stored chat's folder, and reads the folder once, so that a turn's snapshot has little to
 * do. The session is not loaded, since a load rewrites it. The chat is told nothing, so a failure is only logged.
 * `inView` ends when the user turns to something else.
 */
export async function giveHeadStart(
  context: ChatContext,
  remote: Pick<RemoteHost, 'status'> | null,
  chat: Chat,
  inView: AbortSignal,
): Promise<void> {
  const { hermes, pool, index, snapshots, log } = context;
  const { details } = chat;
  // Connecting may ask for a password.
  const mayGoOn = (): boolean =>
    !inView.aborted &&
    (!remote || remote.status.type === 'connected') &&
    details.canContinue &&
    chat.view.activity === 'idle';
  try {
    await sleep(AGENT_AFTER_MS, undefined, { signal: inView, ref: false });
    // This waits for Hermes's database to name the folder.
    await details.needsCopy();
    if (!mayGoOn()) return;
    const whyNot = await whyNotStartUnasked(hermes, inView);
    if (whyNot !== null) return log('app', `Chat ${chat.id} gets no head start. ${whyNot}`);
    const folder = await checkFolder(hermes.host, details.entry.folder ?? '~', inView);
    // A new chat has started its own agent.
    const isNew = details.entry.sessionId === null;
    if (mayGoOn() && !isNew && chat.view.agent.type === 'none') pool.warm(folder, inView);

    // Reading another client's chat must not copy the files of its folder.
    if (!isNew && !index.find(chat.id)) return;
    await sleep(SNAPSHOT_AFTER_MS, undefined, { signal: inView, ref: false });
    if (mayGoOn() && context.settings().takeSnapshots) await (await snapshots.open(folder, inView)).takeFirst(inView);
  } catch (error) {
    if (!inView.aborted) log('app', `The head start of chat ${chat.id} failed: ${messageOf(error)}`);
  }
}
