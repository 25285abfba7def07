import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect } from 'vitest';
import { History } from '#main/hermes/history/history';
import { FIXTURES } from '../../support/recording';
import { Headless, serveWorld } from '../../support/headless';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';

const CHATS = {
  spaced: 'Is the Redis pool full?',
  chinese: '請檢查redis連線和db設定',
  japanese: 'サーバーのPostgreSQL接続を確認',
  joined: 'Call createRedisClient on the Überwachungsserver',
};

const FOUND: [query: string, ...chats: string[]][] = [
  ['redis', 'spaced', 'joined', 'chinese'],
  ['REDIS 連線', 'chinese'],
  ['db', 'chinese'],
  ['檢查', 'chinese'],
  ['線', 'chinese'],
  ['連線和', 'chinese'],
  ['postgresql 接続', 'japanese'],
  ['überwachung client', 'joined'],
  ['redis 接続'],
];

/** The release's own database, whose triggers index the new rows. */
function seed(world: World, version: string) {
  const path = join(world.home, `${version}.db`);
  copyFileSync(join(FIXTURES, version, 'state.db'), path);
  const sqlite = new Sqlite(path);
  for (const [id, content] of Object.entries(CHATS)) {
    sqlite.prepare("INSERT INTO sessions (id, source, started_at) VALUES (?, 'acp', 1)").run(id);
    sqlite
      .prepare("INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, 'user', ?, 1)")
      .run(id, content);
  }
  return { path, sqlite };
}

async function expectAllFound(history: History) {
  for (const [query, ...chats] of FOUND) {
    const found = (await history.search(query, signal)).map(({ chat }) => chat.sessionId);
    expect([query, ...found.filter((id) => id in CHATS)]).toEqual([query, ...chats]);
  }
}

test("a hit has its message's time, and the words around each term, in any letter case", async ({ world, hermes }) => {
  const filler = 'слово '.repeat(60);
  world.seed('a', [`${filler}Привет ${filler}redis`, 'Ho'], { at: 1.7e9, title: 'Greeting' });
  world.db.append('a', { role: 'user', content: 'Later', timestamp: 1.8e9 });
  const history = await hermes.history();
  expect(await history.search('привет REDIS', signal)).toMatchObject([
    { at: 1.7e12, excerpt: expect.stringMatching(/^….* Привет .*….* redis$/) },
  ]);
  expect(await history.search('greeting', signal)).toMatchObject([{ at: 1.8e12, excerpt: '' }]);
  expect([await history.titled('reet', signal), await history.titled('redis', signal)]).toMatchObject([
    [{ sessionId: 'a' }],
    [],
  ]);
});

describe.for(['here', 'on a server'])('a word is found inside a longer run, %s', (place) => {
  const hostOf = async (world: World) =>
    new Headless(world, place === 'here' ? {} : { route: (await serveWorld(world)).route }).workspace.context.hermes
      .host;

  test('in the database of each release', async ({ world }) => {
    const host = await hostOf(world);
    for (const version of ['0.11.0', '0.12.0', '0.14.0', '0.18.2', '0.19.0', '0.20.0']) {
      const { path, sqlite } = seed(world, version);
      sqlite.close();
      await expectAllFound(new History(host, path));
    }
  });

  test('where SQLite lacks the tokenizer of the index', async ({ world }) => {
    const { path, sqlite } = seed(world, '0.20.0');
    sqlite.unsafeMode().exec(`PRAGMA writable_schema = ON;
      UPDATE sqlite_master SET sql = replace(sql, '''trigram''', '''absent''') WHERE name = 'messages_fts_trigram'`);
    sqlite.close();
    const host = await hostOf(world);
    const indexed = host.query(path, [{ sql: "SELECT rowid FROM messages_fts_trigram('redis')" }], signal);
    await expect(indexed).rejects.toThrow('no such tokenizer');
    await expectAllFound(new History(host, path));
  });
});
