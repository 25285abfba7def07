import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { z } from 'zod';
import { Cache } from '#main/store/cache';
import { Database } from '#main/store/database';
import { MIGRATIONS } from '#main/store/migrations';
import { pruneDrafts, UnsentWords } from '#main/store/unsent-words';
import { test } from '../../support/unit';

const DAY = 24 * 60 * 60 * 1000;

test('a later step migrates a file and keeps what it holds', ({ world }) => {
  const path = join(world.home, 'old.db');
  const old = new Database(path);
  new UnsentWords(old, 'local', 'c').saveOutbox([{ id: 'm', text: 'Keep me' }]);
  old.close();
  const migrated = new Database(path, [...MIGRATIONS, 'ALTER TABLE outbox ADD COLUMN extra TEXT']);
  expect(new UnsentWords(migrated, 'local', 'c').outbox()).toEqual([{ id: 'm', text: 'Keep me' }]);
  expect(migrated.all(z.unknown(), 'SELECT extra FROM outbox')).toEqual([{ extra: null }]);
  migrated.close();
  expect(() => new Database(path)).toThrow('newer version');
});

test('a step that fails leaves the file as it was', ({ world }) => {
  const path = join(world.home, 'old.db');
  new Database(path).close();
  expect(() => new Database(path, [...MIGRATIONS, 'DROP TABLE outbox; NOT SQL'])).toThrow(
    'could not use its data file',
  );
  const reopened = new Database(path);
  expect([reopened.warning, new UnsentWords(reopened, 'local', 'c').outbox()]).toEqual([null, []]);
  reopened.close();
});

test('drafts go after 7 days untouched, and the outbox never does', ({ database }) => {
  const [stale, touched] = ['stale', 'touched'].map((id) => new UnsentWords(database, 'local', id));
  const attachments = [{ type: 'file' as const, id: 'f', name: 'a', path: '/a' }];
  stale!.saveDraft({ text: 'Old' }, 0);
  stale!.saveOutbox([{ id: 'm', text: 'Unsent' }]);
  touched!.saveDraft({ attachments }, 0);
  touched!.saveDraft({ text: 'New' }, 2 * DAY);
  pruneDrafts(database, 8 * DAY);
  expect([stale!.draft().text, stale!.outbox().length, touched!.draft()]).toEqual([
    '',
    1,
    { text: 'New', attachments },
  ]);
});

test('a draft belongs to one server', ({ database }) => {
  new UnsentWords(database, 'one', 'c').saveDraft({ text: 'Mine' }, 0);
  expect(new UnsentWords(database, 'two', 'c').draft().text).toBe('');
});

test('a full disk is a failure that names it, and loses nothing that was saved', ({ database }) => {
  const words = new UnsentWords(database, 'local', 'c');
  words.saveDraft({ text: 'Saved' }, 0);
  database.all(z.unknown(), 'PRAGMA max_page_count = 1');
  expect(() => words.saveDraft({ text: 'x'.repeat(1e6) }, 1)).toThrow('disk is full');
  expect(words.draft().text).toBe('Saved');
});

test('the cache lets its oldest entries go', ({ database }) => {
  const cache = new Cache(database, 'server');
  for (const name of ['a', 'b', 'c']) cache.set(name, 'x'.repeat(20e6));
  expect(['a', 'b', 'c'].map((name) => cache.get(name, z.string()) !== undefined)).toEqual([false, true, true]);
});

test('only its owner can read the file', ({ database }) => {
  expect(['', '-wal'].map((end) => statSync(database.path + end).mode & 0o777)).toEqual([0o600, 0o600]);
});
