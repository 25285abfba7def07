import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { chunk } from '../editor.ts';
import { isSystemNote } from '../notes.ts';
import { request } from '../stand-in.ts';
import type { StateDb } from '../state-db.ts';
import type { Act, Stage } from './stage.ts';

const COMMANDS = [
  { name: 'undo', description: 'Take back the last turns', input: { hint: 'number of turns' } },
  { name: 'retry', description: 'Take back the last turn and send its prompt again' },
];

const NOT_LIVE = 'That prompt is no longer among the messages that the model has.';

const storedRows = z.array(z.looseObject({ id: z.number(), role: z.string(), content: z.string().nullable() }));

const copyRequest = z.object({ from: z.string(), cwd: z.string(), beforeRow: z.number().nullish() });

const commandsUpdate = z.looseObject({ availableCommands: z.array(z.unknown()) });

function cut({ db, session }: Stage, row: number | null): void {
  const { conversation } = session;
  if (row !== null) {
    if (!liveRows(db, conversation.id).some(({ id }) => id === row)) throw new Error(NOT_LIVE);
    db.sqlite.prepare('UPDATE messages SET active = 0 WHERE session_id = ? AND id >= ?').run(conversation.id, row);
    db.sqlite.prepare('UPDATE sessions SET rewind_count = rewind_count + 1 WHERE id = ?').run(conversation.id);
  }
  conversation.messages = db.messages(conversation.id);
}

function liveRows(db: StateDb, sessionId: string): z.infer<typeof storedRows> {
  return storedRows.parse(db.messages(sessionId));
}

function copy(db: StateDb, { from, cwd, beforeRow }: z.infer<typeof copyRequest>): object {
  const count = beforeRow ? liveRows(db, from).findIndex(({ id }) => id === beforeRow) : Infinity;
  if (count < 0) throw new Error(NOT_LIVE);
  const sessionId = randomUUID();
  db.create(sessionId, cwd);
  db.replace(sessionId, db.messages(from).slice(0, count));
  const title = db.sqlite.prepare<[string], string | null>('SELECT title FROM sessions WHERE id = ?').pluck().get(from);
  if (title) db.titleIfUntitled(sessionId, title);
  const archived = db.sqlite.prepare('SELECT 1 FROM messages WHERE session_id = ? AND NOT active').get(from);
  return { sessionId, isPartial: archived !== undefined };
}

export const rewind: Act = {
  names: ['rewind', 'copies'],
  install(stage) {
    stage.intercept('_petasos/rewind', async (params) => {
      cut(stage, z.object({ row: z.number().nullable() }).parse(params).row);
      return {};
    });
    stage.intercept('_petasos/copy', async (params) => copy(stage.db, copyRequest.parse(params)));
    stage.intercept('session/prompt', async (params, proceed) => {
      const { sessionId, prompt } = request.parse(params);
      const [, name, turns = '1'] = /^\/(undo|retry)(?: ([1-9]\d*))?$/.exec(prompt[0]?.text ?? '') ?? [];
      if (!name) return proceed(params);
      const prompts = liveRows(stage.db, sessionId)
        .filter(({ role, content }) => role === 'user' && !isSystemNote(content ?? ''))
        .slice(-Number(turns));
      const [first] = prompts;
      if (first) cut(stage, first.id);
      if (first && name === 'retry') return proceed({ sessionId, prompt: [{ text: first.content }] });
      const taken = `Took back ${prompts.length} turn${prompts.length === 1 ? '' : 's'}.`;
      stage.session.update(chunk(first ? taken : 'There is no turn to take back.'));
      return { stopReason: 'end_turn' };
    });
    stage.eachSession((session) => {
      const send = session.update.bind(session);
      session.update = (update) => {
        const listed = 'availableCommands' in update && commandsUpdate.parse(update);
        send(listed ? { ...listed, availableCommands: [...listed.availableCommands, ...COMMANDS] } : update);
      };
    });
  },
};
