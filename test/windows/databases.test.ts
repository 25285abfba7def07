import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Database } from '#main/store/database';
import { MIGRATIONS } from '#main/store/migrations';
import { replyText } from '#shared/transcript/model';
import { ask, hermesOn, openChat } from './app.ts';
import { type Computer, signal, test, until } from './computer.ts';
import { ROOT } from './programs.ts';

const SESSION = 'd9590536-accc-419a-84ba-32c441a41178';

function copyFormat1({ home, hermesHome }: Computer) {
  copyFileSync(join(ROOT, 'test/fixtures/format-1/petasos.db'), join(home, 'petasos.db'));
  copyFileSync(join(ROOT, 'test/fixtures/format-1/state.db'), join(hermesHome, 'state.db'));
}

test('a store of format 1 is migrated, and keeps its turns, draft and outbox', async (computer) => {
  copyFormat1(computer);
  const { chat, quit } = openChat(computer, { chatId: SESSION });
  assert.equal(replyText(chat.view.turns.at(-1)!), 'Half a reply');
  assert.deepEqual([chat.draft.text, chat.view.outbox[0]?.message.text], ['A draft', 'Queued words']);
  await quit();
  const database = new Database(join(computer.home, 'petasos.db'));
  computer.closers.push(() => database.close());
  assert.deepEqual(database.all(z.unknown(), 'PRAGMA user_version'), [{ user_version: MIGRATIONS.length }]);
  database.erase(() => database.run('DELETE FROM drafts'));
  database.rebuildIfErased();
  assert.deepEqual(database.all(z.unknown(), 'PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);
});

test('a damaged store is set aside', async (computer) => {
  const database = new Database(computer.write(join(computer.home, 'data/petasos.db'), 'No database. '.repeat(99)));
  database.close();
  assert.match(database.warning?.cause ?? '', /set aside/);
  assert.match(readdirSync(join(computer.home, 'data')).join(), /^petasos\.db,petasos\.db\.damaged-\d+$/);
});

test('a chat goes on after the app has quit', async (computer) => {
  await computer.installHermes();
  const first = openChat(computer);
  await ask(first.chat, 'One');
  await first.quit();
  const { chat, hermes } = openChat(computer, { chatId: first.chat.id });
  await until('it shows its turn', () => chat.view.turns.length > 0);
  await ask(chat, 'Two');
  assert.deepEqual(chat.view.turns.map(replyText), ['You said: One', 'You said: Two']);
  const rows = [{ sql: "SELECT content FROM messages WHERE role = 'user' ORDER BY id" }];
  const stored = await computer.host.query((await hermes.install()).database, rows, signal);
  assert.deepEqual(stored, [[{ content: 'One' }, { content: 'Two' }]]);
});

test("state.db is read on both lanes, and Hermes's home can then be renamed", async (computer) => {
  copyFormat1(computer);
  const { host, hermesHome } = computer;
  assert.equal((await (await hermesOn(computer).history()).chat(SESSION, signal))?.tipId, SESSION);
  const state = join(hermesHome, 'state.db');
  assert.deepEqual(await host.query(state, [{ sql: 'SELECT id FROM sessions' }], signal, 'scan'), [[{ id: SESSION }]]);
  renameSync(state, `${state}.old`);
  renameSync(hermesHome, `${hermesHome}.old`);
  await assert.rejects(host.query(state, [], signal), /does not exist/);
});
