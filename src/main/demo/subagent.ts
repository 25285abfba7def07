import { randomUUID } from 'node:crypto';
import { Conversation } from './conversation.ts';
import { scriptFor } from './scripts.ts';
import type { StateDb } from './state-db.ts';
import { Turn, type TurnContext } from './turn.ts';

const unheard = (): void => undefined;

/** One goal of a delegation, as the parent's turn hands it over. */
export interface Task {
  goal: string;
  parent: TurnContext;
  signal: AbortSignal;
}

/**
 * Works on a goal in a child session, past the end of the parent's turn, and gives its last words. Over ACP nothing of
 * it reaches the client, unless `heard` makes it.
 */
export async function runSubagent(
  { goal, parent, signal }: Task,
  db: StateDb,
  { id = randomUUID(), ...heard }: Partial<TurnContext> & { id?: string } = {},
): Promise<string> {
  db.createSubagent(id, parent.conversation.id);
  const conversation = new Conversation(id, db);
  const turn = new Turn({
    ...parent,
    conversation,
    signal,
    steers: [],
    asksForEdits: false,
    ask: () => Promise.resolve(false),
    actOutOwn: () => null,
    say: unheard,
    update: unheard,
    onModelAnswer: (toolCalls) => db.countModelCall(id, toolCalls),
    ...heard,
  });
  await turn.run(goal, scriptFor(goal));
  db.end(id, 'agent_close');
  return conversation.messages.at(-1)?.content ?? '';
}
