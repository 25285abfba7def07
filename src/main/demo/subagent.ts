import { randomUUID } from 'node:crypto';
import { Conversation } from './conversation.ts';
import { scriptFor } from './scripts.ts';
import type { StateDb } from './state-db.ts';
import { Turn, type TurnContext } from './turn.ts';

const unheard = (): void => undefined;

/**
 * Works on a goal in a child session, past the end of the parent's turn. Over ACP nothing of it reaches the client,
 * and its report never reaches the parent: it is only in the child's rows.
 */
export async function runSubagent(goal: string, parent: TurnContext, db: StateDb): Promise<void> {
  const id = randomUUID();
  db.createSubagent(id, parent.conversation.id);
  const turn = new Turn({
    ...parent,
    conversation: new Conversation(id, db),
    signal: new AbortController().signal,
    steers: [],
    asksForEdits: false,
    ask: () => Promise.resolve(false),
    say: unheard,
    update: unheard,
    onModelAnswer: (toolCalls) => db.countModelCall(id, toolCalls),
  });
  await turn.run(goal, scriptFor(goal));
  db.endSubagent(id);
}
