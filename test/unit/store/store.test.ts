import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { z } from 'zod';
import { Cache } from '#main/store/cache';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { MIGRATIONS } from '#main/store/migrations';
import { enforceSizeLimit } from '#main/store/size-limit';
import { Store } from '#main/store/store';
import { UnsentWords } from '#main/store/unsent-words';
import { test } from '../../support/unit';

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

test('a chat of format 2 opens as it was, with no options and no origin', ({ world }) => {
  const path = join(world.home, 'old.db');
  const old = new Database(path, MIGRATIONS.slice(0, 2));
  old.run("INSERT INTO chats VALUES ('local', 'c', '/h', 's', '/f', 'Plans', 'm', 'default', 5, 1)");
  old.close();
  const migrated = new Database(path);
  const kept = { id: 'c', home: '/h', sessionId: 's', folder: '/f', title: 'Plans', modelId: 'm', modeId: 'default' };
  const entry = { ...kept, activeAt: 5, isNamed: true, options: {}, origin: null };
  expect(new ChatIndex(migrated, 'local').find('c')).toEqual(entry);
  migrated.close();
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

test('a draft is kept however old it is', ({ database }) => {
  new UnsentWords(database, 'local', 'c').saveDraft({ text: 'Old' }, 0);
  const { database: reopened } = new Store(database.path);
  expect(new UnsentWords(reopened, 'local', 'c').draft().text).toBe('Old');
  reopened.close();
});

test('an image is stored once however many use it, and goes with the last of them', ({ database }) => {
  const count = () => database.all(z.unknown(), 'SELECT 1 FROM images').length;
  const attachments = [{ type: 'image' as const, id: 'i', name: 'a.jpg', url: 'data:image/jpeg;base64,PIXELS' }];
  const [one, two] = ['one', 'two'].map((id) => new UnsentWords(database, 'local', id));
  one!.saveDraft({ attachments }, 0);
  two!.saveOutbox([{ id: 'm', text: '', attachments }]);
  one!.saveDraft({ attachments: [] }, 0);
  expect([count(), two!.outbox()[0]!.attachments]).toEqual([1, attachments]);
  expect(database.all(z.unknown(), "SELECT 1 FROM outbox WHERE json LIKE '%PIXELS%'")).toEqual([]);
  two!.saveOutbox([]);
  expect(count()).toBe(0);
});

test('past its limit the store drops offline copies, oldest first, says so, and keeps unsent words', ({ database }) => {
  const cache = new Cache(database, 'server');
  const words = new UnsentWords(database, 'local', 'c');
  const cached = () => ['old', 'new'].filter((name) => cache.get(name, z.string()));
  for (const name of ['old', 'new']) cache.set(name, 'x'.repeat(1e6));
  words.saveDraft({ text: 'y'.repeat(1e6) }, 0);
  expect([enforceSizeLimit(database, 4e6), cached()]).toEqual([null, ['old', 'new']]);
  expect([enforceSizeLimit(database, 2.5e6)?.cause, cached()]).toEqual([
    expect.stringContaining('were dropped'),
    ['new'],
  ]);
  expect([enforceSizeLimit(database, 0.5e6)?.cause, cached()]).toEqual([expect.stringContaining('all stay'), []]);
  expect(words.draft().text).toHaveLength(1e6);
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

const FORMAT_1_SETTINGS = {
  hermesCommand: '',
  loadToolResults: false,
  sendKey: 'enter',
  theme: 'system',
  toolCalls: 'card',
  reasoning: 'disclosure',
  fontSize: 100,
  notifyWhenDone: true,
  readReplies: false,
  closeToTray: false,
};

test.for([
  ['chips, beside a theme', { ...FORMAT_1_SETTINGS, theme: 'dark', toolCalls: 'chip' }, 'chip'],
  ['cards, with nothing else changed', FORMAT_1_SETTINGS, 'card'],
  ['cards, saved without the rest', { theme: 'dark', toolCalls: 'card' }, 'card'],
  ['cards that were saved along with a theme', { ...FORMAT_1_SETTINGS, theme: 'dark' }, 'line'],
  ['cards that were saved along with a switch', { ...FORMAT_1_SETTINGS, notifyWhenDone: false }, 'line'],
] as const)('a stored density stays if it was chosen: %s', ([, settings, toolCalls], { world }) => {
  const path = join(world.home, 'old.db');
  const old = new Database(path, MIGRATIONS.slice(0, 3));
  old.run("INSERT INTO kept_values VALUES ('settings', ?)", JSON.stringify(settings));
  old.close();
  const store = new Store(path);
  expect(store.settings).toMatchObject({ ...settings, toolCalls });
  store.database.close();
});
