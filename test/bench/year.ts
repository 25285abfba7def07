import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { openingOf } from '#main/chat/timeline/reply-letters';
import type { StoredMessage } from '#main/demo/state-db';
import { turnKey } from '#main/hermes/history/turns';
import { ChangeRecords } from '#main/store/change-records';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { Filings } from '#main/store/filing';
import { TurnRecords } from '#main/store/turn-records';
import { UnsentWords } from '#main/store/unsent-words';
import { replyText, type ToolCall, toolCalls, type Turn } from '#shared/transcript/model';
import type { World } from '../support/world.ts';

const CHATS = 2000;
const TURNS_EACH = 20;

const YEAR_MS = 365 * 24 * 60 * 60 * 1000;
const TURN_MS = 60_000;

const REPLY = `${'The **upload** test reads the file before `save()` has flushed it. '.repeat(9)}\n\n- first point\n- second point`;
const OUTPUT = 'ok 1 - saves the file before it answers\n'.repeat(15);

/** Every other turn runs three commands. */
function turnOf(title: string, place: number, startedAt: number): Turn {
  const calls = Array.from({ length: place % 2 ? 3 : 0 }, (_, step): ToolCall => ({
    type: 'tool',
    id: `call_${place}_${step}`,
    kind: 'execute',
    name: 'terminal',
    title: `npm test -- part${step}`,
    status: 'done',
    exitCode: 0,
    args: JSON.stringify({ command: `npm test -- part${step}` }),
    output: OUTPUT,
    startedAt,
    durationMs: 900,
  }));
  return {
    id: randomUUID(),
    prompt: { text: `Question ${place}` },
    parts: [...calls, { type: 'text', text: `${REPLY}\n\n${place === TURNS_EACH - 1 ? `End of ${title}` : place}` }],
    outcome: { type: 'done' },
    startedAt,
    endedAt: startedAt + 5000,
    durationMs: 5000,
    tokens: 1200,
  };
}

function rowsOf(turn: Turn): StoredMessage[] {
  const steps = toolCalls(turn).flatMap(({ id, name, args, output }): StoredMessage[] => [
    {
      role: 'assistant',
      content: '',
      finish_reason: 'tool_calls',
      tool_calls: JSON.stringify([{ id, type: 'function', function: { name, arguments: args } }]),
    },
    { role: 'tool', tool_call_id: id, content: JSON.stringify({ output, exit_code: 0, error: null }) },
  ]);
  const reply = { role: 'assistant', content: replyText(turn), finish_reason: 'stop' };
  return [{ role: 'user', content: turn.prompt!.text }, ...steps, reply].map((row, index) => ({
    ...row,
    timestamp: turn.startedAt / 1000 + index / 10,
  }));
}

const treeId = (seed: string) => createHash('sha1').update(seed).digest('hex');

/**
 * A year of chats, in Hermes's database and in the store of the data folder `data`, as the app leaves them. `Chat 0` is
 * the newest. One turn in four changed files, and every chat has been read. Of the older chats, one in four is
 * archived, one in fifty has a draft, and one in ten ends with a command that Hermes never stored.
 */
export function seedYear(world: World, data: string) {
  const database = new Database(join(world.home, data, 'petasos.db'));
  const index = new ChatIndex(database, 'local');
  const filings = new Filings(database, 'local');
  const now = Date.now();

  const seedChat = (age: number) => {
    const [id, sessionId, title] = [randomUUID(), randomUUID(), `Chat ${age}`];
    const startedAt = Math.floor((now - ((age + 1) * YEAR_MS) / CHATS) / 1000) * 1000;
    const turns = Array.from({ length: TURNS_EACH }, (_, place) => turnOf(title, place, startedAt + place * TURN_MS));
    const rows = turns.flatMap(rowsOf);
    const activeAt = Math.round(rows.at(-1)!.timestamp! * 1000);
    const folder = age < 50 ? world.project : join(world.home, `project-${age % 40}`);
    world.seed(sessionId, rows, { title, folder, at: startedAt / 1000 });

    const chosen = { isNamed: false, modelId: null, modeId: null, options: {}, origin: null };
    index.save({ id, home: world.hermesHome, sessionId, folder, title, activeAt, ...chosen });
    const records = new TurnRecords(database, 'local', id);
    const changes = new ChangeRecords(database, 'local', id);
    turns.forEach((turn, place) => {
      const link = { at: turn.startedAt, key: turnKey(turn.prompt!.text, 1), opening: openingOf(turn) };
      records.saveWhole({ turn, position: place + 1, state: { type: 'settled', link } });
      if (place % 4 !== 3) return;
      changes.saveSet({
        id: randomUUID(),
        kind: 'turn',
        turnId: turn.id,
        title: turn.prompt!.text,
        folder,
        startedAt: turn.startedAt,
        isOpen: false,
        isRewound: false,
        before: treeId(`${turn.id} before`),
        after: { snapshot: treeId(`${turn.id} after`), at: turn.startedAt + 5000 },
        files: 2,
        added: 30,
        removed: 4,
        failure: null,
        caveats: [],
        omitted: [],
      });
    });

    const isOlder = age >= 50;
    filings.change(id, { readUpTo: activeAt });
    if (isOlder && age % 4 === 0) filings.change(id, { shelf: 'archived', archivedUpTo: activeAt });
    if (isOlder && age % 50 === 1) new UnsentWords(database, 'local', id).saveDraft({ text: 'And one more' }, activeAt);
    if (isOlder && age % 10 === 3) {
      const turn = { ...turnOf(title, 0, activeAt + TURN_MS), prompt: { text: '/help' } };
      records.saveWhole({ turn, position: TURNS_EACH + 1, state: { type: 'never-stored', after: 'unknown' } });
    }
  };

  database.transaction(
    world.db.sqlite.transaction(() => {
      for (let age = CHATS - 1; age >= 0; age--) seedChat(age);
    }),
  );
  world.db.sqlite.pragma('wal_checkpoint(TRUNCATE)');
  database.close();
}
