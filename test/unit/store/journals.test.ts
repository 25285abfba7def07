import fs, {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { RecordLimit } from '#main/chat/timeline/record-limit';
import { Records } from '#main/chat/timeline/records';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { MIGRATIONS } from '#main/store/migrations';
import { TurnRecords } from '#main/store/turn-records';
import { replyText, toolCalls, type Turn } from '#shared/transcript/model';
import type { TurnEvent } from '#shared/transcript/reducer';
import { test } from '../../support/unit';

const SETTLED = { type: 'settled', link: { at: 1, key: 'k', opening: '' } } as const;

const blank = (id: string): Turn => ({
  id,
  prompt: { text: 'Go' },
  parts: [],
  outcome: { type: 'running' },
  startedAt: 0,
});

const started = (id: string): TurnEvent => ({
  type: 'tool-started',
  call: { type: 'tool', id, kind: 'execute', title: 'make', status: 'running' },
});

/** A running turn that saves after each event, as a slow agent's does. */
function runningTurn(database: Database, chatId = 'c') {
  const records = new Records(new TurnRecords(database, 'local', chatId));
  records.add(blank(chatId), { type: 'running', after: 'start' });
  records.save();
  const hear = (...events: TurnEvent[]) => {
    for (const event of events) {
      records.apply(records.all.at(-1)!, event, 0);
      records.save();
    }
  };
  const say = (...texts: string[]) => hear(...texts.map((text) => ({ type: 'text' as const, text })));
  const settle = () => {
    hear({ type: 'ended', outcome: { type: 'done' } });
    records.fold(records.all.at(-1)!, records.all.at(-1)!.turn, SETTLED);
    records.save();
  };
  return { records, hear, say, settle };
}

/** What a new launch would find. */
function reread({ path }: Database, chatId = 'c') {
  const database = new Database(path);
  const { records, failure } = new TurnRecords(database, 'local', chatId).page(Number.MAX_SAFE_INTEGER, 1);
  database.close();
  expect(failure).toBeNull();
  return records[0]!.turn;
}

const folderOf = ({ path }: Database) => `${path}-turns`;

const journals = (database: Database) => readdirSync(folderOf(database)).map((name) => join(folderOf(database), name));

const journalBytes = (database: Database) => journals(database).reduce((sum, file) => sum + statSync(file).size, 0);

test('a long job is written once as it runs, and once more when it settles', ({ database }) => {
  database.all(z.unknown(), 'PRAGMA wal_checkpoint(TRUNCATE)');
  database.all(z.unknown(), 'PRAGMA wal_autocheckpoint = 0');
  const events = Array.from({ length: 500 }, (_, index): TurnEvent[] => [
    started(`call ${index}`),
    { type: 'tool-changed', id: `call ${index}`, change: { status: 'done', output: 'x'.repeat(300) } },
  ]).flat();
  const { hear, settle, records } = runningTurn(database);
  hear(...events);
  expect(reread(database).parts).toEqual(records.running!.turn.parts);
  const appended = journalBytes(database);
  settle();

  const logged = statSync(`${database.path}-wal`).size;
  const heard = JSON.stringify(events).length;
  expect(appended / heard).toBeLessThan(1.1);
  expect(logged / heard).toBeLessThan(1.3);
  expect([journals(database), toolCalls(reread(database)).length]).toEqual([[], 500]);
});

test('words keep their order when a save goes to the database in between', ({ database }) => {
  const { records, say, hear } = runningTurn(database);
  say('one ', 'two ');
  records.apply(records.running!, { type: 'text', text: 'three ' }, 0);
  records.save(() => undefined);
  say('four ', 'five');
  expect(reread(database)).toMatchObject({ parts: [{ text: 'one two three four five' }], outcome: { type: 'cut' } });
  hear({ type: 'ended', outcome: { type: 'stopped' } });
  expect(reread(database)).toMatchObject({
    parts: [{ text: 'one two three four five' }],
    outcome: { type: 'stopped' },
  });
});

test('an entry that was cut short is passed over, and spoils none before or after it', ({ database }) => {
  const { say } = runningTurn(database);
  say('one ', 'two ');
  const [file] = journals(database);
  truncateSync(file!, statSync(file!).size - 1);
  expect(replyText(reread(database))).toBe('one');
  say('two ', 'three');
  expect(replyText(reread(database))).toBe('one two three');
});

test('an append that fails names its cause, and the next save has its words once', ({ database }) => {
  const { say } = runningTurn(database);
  say('one ');
  const [file] = journals(database);
  renameSync(file!, `${database.path}.aside`);
  mkdirSync(file!);
  expect(() => say('two ')).toThrow(/could not use its data file: EISDIR/);
  rmSync(file!, { recursive: true });
  renameSync(`${database.path}.aside`, file!);
  say('three');
  expect(replyText(reread(database))).toBe('one two three');
});

test('a journal stays until the turn that replaces it is synced, and those of other turns stay', ({ database }) => {
  const [turn, other] = [runningTurn(database), runningTurn(database, 'other')];
  turn.say('Mine');
  other.say('Theirs');
  const synced = vi.spyOn(database, 'syncedTransaction').mockImplementationOnce(() => {
    throw new Error('No room');
  });
  expect(turn.settle).toThrow('No room');
  expect(replyText(reread(database))).toBe('Mine');
  turn.records.save();
  expect([synced.mock.calls.length, journals(database).length]).toEqual([2, 1]);
  expect([reread(database), reread(database, 'other')].map(replyText)).toEqual(['Mine', 'Theirs']);
});

test('a command that prints for hours leaves a journal of bounded size, and its last output', ({ database }) => {
  const { hear } = runningTurn(database);
  hear(started('c'));
  for (let update = 1; update <= 2500; update++)
    hear({ type: 'tool-printed', id: 'c', tail: `${'x'.repeat(4000)} ${update}` });
  expect(journalBytes(database)).toBeLessThan(4.2e6);
  expect(toolCalls(reread(database))[0]!.liveOutput).toMatch(/ 2500$/);
});

test('a journal is private, and goes when its chat is deleted', ({ database }) => {
  runningTurn(database).say('Quince');
  const [file] = journals(database);
  expect(readFileSync(file!, 'utf8')).toContain('Quince');
  expect([folderOf(database), file!].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  database.erase(() => new ChatIndex(database, 'local').remove('c'));
  expect(journals(database)).toEqual([]);
});

test('a file that cannot be removed fails no save and no deletion, and is tried again at the quit', ({ database }) => {
  const turn = runningTurn(database);
  turn.say('Quince');
  const stuck = join(folderOf(database), '0');
  mkdirSync(stuck);
  turn.settle();
  database.erase(() => new ChatIndex(database, 'local').remove('c'));
  expect(journals(database)).toEqual([stuck]);
  expect(() => database.rebuildIfErased()).toThrow(stuck);
  expect(database.all(z.unknown(), "SELECT 1 FROM kept_values WHERE name = 'rebuilt'")).toHaveLength(1);
  rmSync(stuck, { recursive: true });
  writeFileSync(stuck, 'Quince');
  database.rebuildIfErased();
  expect(journals(database)).toEqual([]);
});

test('a turn whose journal is out of reach is reported, and is back later, also if the chat went on', ({
  database,
}) => {
  const open = () => {
    const records = new Records(new TurnRecords(database, 'local', 'c'));
    new RecordLimit(records).load([]);
    return records;
  };
  runningTurn(database).say('Quince');
  const folder = folderOf(database);
  renameSync(folder, `${folder}.aside`);
  symlinkSync(folder, folder);
  const meanwhile = open();
  expect([meanwhile.all, meanwhile.failure?.details]).toEqual([[], expect.stringContaining('ELOOP')]);
  meanwhile.add(blank('next'), { type: 'running', after: 'start' });
  meanwhile.save();
  unlinkSync(folder);
  renameSync(`${folder}.aside`, folder);
  expect(open().all.map(({ turn }) => [turn.id, replyText(turn)])).toEqual([
    ['c', 'Quince'],
    ['next', ''],
  ]);
});

test('journals are set aside with a damaged file', ({ world }) => {
  const path = join(world.home, 'damaged.db');
  const first = new Database(path);
  runningTurn(first).say('Quince');
  first.close();
  writeFileSync(path, 'No database. '.repeat(99));
  const second = new Database(path);
  onTestFinished(() => second.close());
  const aside = /The old file: (.*)/.exec(second.warning!.details!)![1];
  expect([readdirSync(`${aside}-turns`).length, existsSync(folderOf(second))]).toEqual([1, false]);
});

test('a turn that was cut off in format 6 opens with its words', ({ world }) => {
  const old = new Database(join(world.home, 'old.db'), MIGRATIONS.slice(0, 6));
  const records = new TurnRecords(old, 'local', 'c');
  records.saveWhole({ turn: blank('t'), position: 1, state: { type: 'running', after: 'start' } });
  records.append('t', { type: 'text', text: 'Half' }, 5);
  old.close();
  expect(reread(old)).toMatchObject({ parts: [{ text: 'Half' }], outcome: { type: 'cut' } });
});

test('a journal is synced once, before anything is stored after it', ({ database }) => {
  const { say, hear } = runningTurn(database);
  const synced: string[] = [];
  const spy = vi.spyOn(fs, 'fsyncSync').mockImplementation(() => void synced.push(reread(database).outcome.type));
  onTestFinished(() => spy.mockRestore());
  say('One ', 'two');
  expect(synced).toEqual([]);
  hear({ type: 'ended', outcome: { type: 'done' } });
  expect(synced).toEqual(['cut']);
  expect(replyText(reread(database))).toBe('One two');
});
