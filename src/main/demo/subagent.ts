import { randomUUID } from 'node:crypto';
import { Conversation } from './conversation.ts';
import { scriptFor } from './scripts.ts';
import type { StateDb } from './state-db.ts';
import { Turn, type TurnContext } from './turn.ts';

const unheard = (): void => undefined;

/** Works on a goal in a child session, past the end of the parent's turn. Over ACP nothing of it reaches the client. */
export async function runSubagent(goal: string, parent: TurnContext, db: StateDb, signal: AbortSignal): Promise<void> {
  const id = randomUUID();
  db.createSubagent(id, parent.conversation.id);
  const turn = new Turn({
    ...parent,
    conversation: new Conversation(id, db),
    signal,
    steers: [],
    asksForEdits: false,
    ask: () => Promise.resolve(false),
    actOutOwn: () => null,
    say: unheard,
    update: unheard,
    onModelAnswer: (toolCalls) => db.countModelCall(id, toolCalls),
  });
  await turn.run(goal, scriptFor(goal));
  db.end(id, 'agent_close');
}
