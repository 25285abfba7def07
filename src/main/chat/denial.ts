import { setTimeout as sleep } from 'node:timers/promises';
import type { PermissionRequest } from '#shared/chat';
import { folderName } from '#shared/folder-name';
import type { ChatAgent } from './chat-agent';
import type { Guidance } from './guidance';
import type { Timeline } from './timeline/timeline';

/** The denial waits this long for Hermes to say that it has the reason, and then goes anyway. */
const TAKEN_WITHIN_MS = 2000;

interface Parts {
  agent: ChatAgent | null;
  canSteer: boolean;
  guidance: Guidance;
  timeline: Timeline;
  /** Makes a message of what cannot reach the model with the denial. */
  queue: (text: string) => void;
}

/**
 * ACP's answer to a request has no room for words, so the reason goes as guidance, which Hermes adds to the denied
 * call's result. Resolves when the denial may follow: sent first, it could reach the model alone.
 */
export async function giveReason(request: PermissionRequest, reason: string, parts: Parts): Promise<void> {
  const { agent, canSteer, guidance, timeline, queue } = parts;
  const text = `I denied ${nameOf(request)}: ${reason}`;
  const ofSubagent = `denied a subagent's ${NOUNS[request.kind]}: ${reason}`;
  const tellSubagent = async (id: string): Promise<void> => {
    if (!(await agent?.steerSubagent(id, text))) return queue(`I ${ofSubagent}`);
    const turn = timeline.open ?? timeline.turns.at(-1);
    const note = [turn?.note, `You ${ofSubagent}`].filter(Boolean).join(' ');
    if (turn) timeline.applyTo(turn.id, { type: 'noted', text: note }, Date.now());
  };

  let taken: Promise<unknown>;
  if (request.subagent !== undefined) {
    taken = tellSubagent(request.subagentId ?? '');
  } else if (canSteer && agent?.steer(text)) {
    guidance.add(text, !agent.mayHideSubagents);
    taken = agent.steersTaken();
  } else {
    return queue(text);
  }
  await Promise.race([taken, sleep(TAKEN_WITHIN_MS, undefined, { ref: false })]);
}

const NOUNS: Record<PermissionRequest['kind'], string> = { command: 'command', edit: 'edit', other: 'request' };

/** The model trusts these words as the user's, so of its own text they repeat no more than a plain file name. */
function nameOf({ kind, diffs }: PermissionRequest): string {
  const file = folderName(diffs[0]?.path ?? '');
  return diffs.length === 1 && /^[\w.-]{1,60}$/.test(file) ? `the edit of ${file}` : `that ${NOUNS[kind]}`;
}
