import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { ServerList } from '#main/desktop/server-list';
import type { Database } from '#main/store/database';
import { Store } from '#main/store/store';
import { UnsentWords } from '#main/store/unsent-words';
import { blankServer } from '#shared/ipc/servers';
import { test } from '../../support/unit';

/** Opens the store after another release has left these values in it. */
function storeWith(database: Database, values: Record<string, string>) {
  for (const [name, json] of Object.entries(values)) database.run('INSERT INTO kept_values VALUES (?, ?)', name, json);
  const store = new Store(database.path);
  onTestFinished(() => store.database.close());
  return store;
}

const stored = (database: Database, name: string) =>
  database.all(z.object({ json: z.string() }), 'SELECT json FROM kept_values WHERE name = ?', name)[0]!.json;

test.for(['{"a": 1}', '["cut off'])('a save over the unreadable value %s is refused', (json, { database }) => {
  const pins = storeWith(database, { 'pins:local': json }).kept('pins:local', z.array(z.string()), []);
  expect(pins.get()).toEqual([]);
  expect(() => pins.set(['a'])).toThrow('cannot read the saved value “pins”');
  expect(stored(database, 'pins:local')).toBe(json);
});

test('a server that lacks a field is told of and kept, and the others can still be changed', ({ database }) => {
  const { relay: _missing, ...lacking } = blankServer('old', 'old.test');
  const later = { ...blankServer('later', 'later.test'), colour: 'red' };
  const servers = new ServerList(
    storeWith(database, { servers: JSON.stringify([lacking, later, blankServer('gone', 'gone.test')]) }),
  );
  servers.save({ ...servers.find('later')!, name: 'Renamed' });
  servers.save(blankServer('new', 'new.test'));
  servers.remove('gone');
  expect(servers.all().map(({ name }) => name)).toEqual(['Renamed', 'new.test']);
  expect(servers.failure).toMatchObject({ cause: expect.stringContaining('1 of the saved servers') });
  expect(JSON.parse(stored(database, 'servers'))).toEqual([
    lacking,
    { ...later, name: 'Renamed' },
    blankServer('new', 'new.test'),
  ]);
});

test('a server list that is no list is told of and kept', ({ database }) => {
  const servers = new ServerList(storeWith(database, { servers: '{"version": 2}' }));
  expect(servers.failure?.cause).toContain('“servers”');
  expect(() => servers.byDestination('new.test')).toThrow('will not overwrite');
  expect(stored(database, 'servers')).toBe('{"version": 2}');
});

test('changing one setting keeps those that this release cannot read', ({ database }) => {
  const store = storeWith(database, { settings: '{"theme": "sepia", "density": "roomy", "fontSize": 110}' });
  store.changeSettings({ closeToTray: true });
  expect(store.settings).toMatchObject({ theme: 'system', fontSize: 110, closeToTray: true });
  expect(JSON.parse(stored(database, 'settings'))).toEqual({
    theme: 'sepia',
    density: 'roomy',
    fontSize: 110,
    closeToTray: true,
  });
});

test('settings that are no JSON do not keep the app from opening', ({ database }) => {
  const store = storeWith(database, { settings: '{"theme' });
  expect([store.settings.theme, store.warning?.cause]).toEqual(['system', expect.stringContaining('“settings”')]);
});

test('a draft that does not parse is not written over', ({ database }) => {
  const json = '[{"type":"sketch"}]';
  database.run("INSERT INTO drafts VALUES ('local', 'c', 'attachments', ?, 0)", json);
  const words = new UnsentWords(database, 'local', 'c');
  expect(() => words.saveDraft({ text: '', attachments: [] }, 1)).toThrow('cannot read part of a chat');
  expect(database.all(z.unknown(), 'SELECT json FROM drafts')).toEqual([{ json }]);
});
