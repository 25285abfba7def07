import { randomUUID } from 'node:crypto';
import { prepareEndpoint } from '#main/hermes/own-keys';
import { copySession } from '#main/hermes/rewind';
import { sessionToLoad } from '#main/hermes/session-to-load';
import { checkFolder } from '#main/host/paths';
import type { ForkPoint } from '#shared/chat';
import { whyMissing } from '#shared/extension';
import { type Failure, FailureError } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { takeAgentFor } from './agent-for-session';
import { carryOver, excerptOf } from './carry-over';
import type { Chat } from './chat';
import type { Workspace } from './workspace';

/** How much of a transcript a fork gets as text, where it cannot get the rows. About 15,000 tokens. */
const AS_TEXT = { chars: 60_000, messageChars: 12_000 };

interface Copy {
  sessionId: string;
  warning?: Failure | null;
}

/** Makes a chat of all this one's turns, or of those up to a point. A fork before a turn gets the draft too. */
export async function forkChat(
  workspace: Workspace,
  chat: Chat,
  signal: AbortSignal,
  point?: ForkPoint,
): Promise<Chat> {
  await chat.details.complete(signal);
  await chat.reader.refresh();
  if (!chat.details.canContinue) throw new FailureError(chat.details.whyNotContinue());
  if (!chat.view.can.fork) throw refusal('This chat cannot be forked yet.', 'Wait for a reply to finish.');
  const fork = await forkBefore(workspace, chat, point && firstLeftOut(chat, point), signal);
  const { modelId, modeId, options } = chat.details.entry;
  fork.details.change({ modelId, modeId, options });
  fork.details.save();
  if (point?.side === 'before') {
    const { text, attachments } = chat.draft;
    fork.saveDraft({ text, attachments: [...fork.draft.attachments, ...attachments] });
  }
  return fork;
}

function firstLeftOut({ timeline }: Chat, { turnId, side }: ForkPoint): Turn | undefined {
  const cut = timeline.cutBefore(turnId);
  if (!cut) throw refusal('That turn is no longer in this chat.', 'Choose another.');
  return cut.turns[side === 'before' ? 0 : 1];
}

async function forkBefore(
  workspace: Workspace,
  chat: Chat,
  turn: Turn | undefined,
  signal: AbortSignal,
): Promise<Chat> {
  const { hermes } = workspace.context;
  const { timeline, details } = chat;
  const { sessionId, folder } = details.entry;
  const cut = turn && timeline.cutBefore(turn.id);
  const kept = timeline.turns.slice(0, timeline.turns.length - (cut?.turns.length ?? 0));
  if (sessionId === null || (cut && kept.length === 0 && !timeline.status.hasEarlier))
    return workspace.create(randomUUID(), folder);
  const asText = (why: string): Chat => {
    const fork = carryOver(workspace, chat, excerptOf(kept, AS_TEXT), 'fork');
    fork.notify({ type: 'remark', text: `This fork gets the earlier turns as text, without their tool calls. ${why}` });
    return fork;
  };
  if (cut && (!cut.isInContext || kept.at(-1)?.isForgotten)) return asText('Hermes no longer has them word for word.');

  const cwd = await checkFolder(hermes.host, folder ?? '~', signal);
  // The copy is made by a process of its own, so that it too has one writer.
  const { agent, initialized } = await takeAgentFor(workspace.context, sessionId, cwd, new AbortController().signal);
  const copy = async (): Promise<Copy | { whyNot: string }> => {
    await initialized;
    const whyNot = whyMissing(agent.extension.status, 'copies');
    if (whyNot === null) return copySession(agent, { from: sessionId, cwd, beforeRow: cut?.row });
    if (cut?.row || details.original) return { whyNot };
    const restoreEndpoint = await prepareEndpoint(hermes, sessionId, signal);
    const forkId = await agent.fork(await sessionToLoad(hermes, agent.greeting.quirks, sessionId, signal), cwd);
    return { sessionId: forkId, warning: await restoreEndpoint?.(agent) };
  };
  const made = await copy().finally(() => agent.end());
  if ('whyNot' in made) return asText(made.whyNot);
  // Opened last: the workspace may let go of a chat that nobody watches during any wait.
  const fork = workspace.open(made.sessionId);
  if (made.warning) fork.notify({ type: 'trouble', failure: made.warning });
  return fork;
}

function refusal(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'refused', cause, remedy });
}
