import { expect } from 'vitest';
import { merge } from '#main/chat/timeline/merge';
import type { TurnRecord } from '#main/store/turn-records';
import type { Outcome, Turn } from '#shared/transcript/model';
import { signal } from '../../support/unit';
import { found, lines, reply, step, test, turnsOf, user } from './later-db';

const typed = (display_kind: string, content: string) => user(content, { display_kind });
const steer = (words: string) =>
  typed('steer', `[OUT-OF-BAND USER MESSAGE — from the user]\n${words}\n[/OUT-OF-BAND USER MESSAGE]`);
const SWITCH = '[System: The active model for this chat has changed to other.]';
const FAILED = reply('Generic words.', { display_kind: 'failed_turn', display_metadata: '{"error":"HTTP 500"}' });

test('a steer is guidance within its turn, also where a page would begin at it', async ({ db, history }) => {
  db.chat('s', ['Hi', 'Ho', user('Go'), ...step('a'), steer('be brief'), reply('Done')]);
  const { turns } = await history.pages('s').latest(2, signal);
  expect(lines(turns.map(({ turn }) => turn))).toEqual(['Go → (tool: a) (guidance: be brief) Done']);
  expect((await history.search('brief', signal)).map(({ excerpt }) => excerpt)).toEqual(['be brief']);
  expect(await found(history, 'band')).toEqual([]);
});

test("a note is never a prompt or a reply, and begins a turn only where Hermes's answer follows", async ({
  db,
  history,
}) => {
  db.chat('s', [
    'Hi',
    'Ho',
    typed('model_switch', SWITCH),
    typed('hidden', 'Unseen'),
    typed('async_delegation_complete', 'A long report'),
    reply('It is done'),
    typed('novel', 'Wake up\nand more'),
    ...step('a'),
    typed('novel', 'Mind the list'),
    reply('Awake'),
    reply('An aside', { display_kind: 'novel' }),
    reply('Hi and Ho', { display_metadata: '{"model_only":true}' }),
  ]);
  expect(lines(await turnsOf(history, 's'))).toEqual([
    'Hi → Ho (note: The model was switched.)',
    '(none) → (note: A subagent finished.) It is done',
    '(none) → (note: Wake up) (tool: a) (note: Mind the list) Awake (note: An aside)',
  ]);
});

test('a turn that a note began is read again by itself as it grows', async ({ db, history }) => {
  db.chat('s', ['Hi', 'Ho', typed('process_complete', 'Exit 0')]);
  const pages = history.pages('s');
  const last = (await pages.latest(1, signal)).turns.at(-1)!;
  db.add('s', reply('It passed'));
  expect(await pages.from(last, signal)).toMatchObject([{ turn: { id: last.turn.id, prompt: null }, messages: 2 }]);
  db.sqlite.exec("UPDATE messages SET display_kind = 'model_switch' WHERE display_kind IS NOT NULL");
  expect(await pages.from(last, signal)).toBe('rewritten');
});

test('a note gives no title and no search hit', async ({ db, history }) => {
  db.chat('s', [typed('novel', 'needle'), reply('Seen'), user('Real words'), FAILED]);
  expect((await history.chat('s', signal))?.title).toBe('Real words');
  expect([await found(history, 'needle'), await found(history, 'generic')]).toEqual([[], []]);
});

test("the user's words show from a skill's row, and from a note that a load joined them to", async ({
  db,
  history,
}) => {
  const skill = `[IMPORTANT: The user has invoked the "tidy" skill.]\n\nLong text.\n\nThe user has provided the following instruction alongside the skill invocation: the docs`;
  db.chat('s', [typed('skill_invocation', skill), 'Tidy', typed('model_switch', `${SWITCH}\n\nGo on`), 'Yes']);
  expect((await turnsOf(history, 's')).map(({ prompt }) => prompt)).toEqual([
    { text: '/tidy the docs', sentAs: skill },
    { text: 'Go on' },
  ]);
});

test('a marked summary is one whatever its words, even a hidden one', async ({ db, history }) => {
  db.chat('s', [user('Earlier.', { _compressed_summary: 1, display_kind: 'hidden' }), user('Hi'), reply('Ho')]);
  expect(lines(await turnsOf(history, 's'))).toEqual(['(none) → (summary: Earlier.)', 'Hi → Ho']);
});

test('a turn that failed unwatched reads as failed, with its error', async ({ db, history }) => {
  const untyped = 'Your request was not processed. Send it again if you still want me to carry it out.';
  db.chat('s', ['One', FAILED, 'Two', untyped]);
  const turns = await turnsOf(history, 's');
  expect(lines(turns)).toEqual(['One → [failed]', 'Two → [failed]']);
  expect(turns[0]?.outcome).toMatchObject({ failure: { details: 'HTTP 500' } });
});

const FAILURE: Outcome = { type: 'failed', failure: { kind: 'provider', cause: 'It is down.', remedy: 'Wait.' } };

test.for([
  [FAILURE, 'awaiting-rows', 'Go → Cause [failed]'],
  [FAILURE, 'never-stored', 'Go → Cause [failed]'],
  [{ type: 'done' }, 'awaiting-rows', 'Go → Cause'],
  [{ type: 'cut' }, 'awaiting-rows', 'Go → Cause [failed]'],
] as const)('a watched turn shows once beside its failed rows (%#)', async ([outcome, type, line], { db, history }) => {
  db.chat('s', ['Go', FAILED, typed('model_switch', SWITCH)]);
  const turn: Turn = {
    id: 't',
    prompt: { text: 'Go' },
    parts: [{ type: 'text', text: 'Cause' }],
    outcome,
    startedAt: 1,
  };
  const records: TurnRecord[] = [{ turn, position: 0, state: { type, after: 'start' } }];
  const stored = await turnsOf(history, 's');
  const entries = merge({ records, stored, hasEarlierRecords: false, hasEarlierRows: false });
  expect(lines(entries.map((entry) => entry.turn))).toEqual([line]);
});
