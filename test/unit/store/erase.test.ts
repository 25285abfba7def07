import { existsSync, readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { deleteChat } from '#main/chat/chat-actions';
import { cacheChat, listChats } from '#main/chat/offline';
import { keptSecrets } from '#main/desktop/kept-secrets';
import { prepareRemoval } from '#main/desktop/remove-server';
import { ServerList } from '#main/desktop/server-list';
import { promptQuoteDetector } from '#main/hermes/log-lines';
import { Cache } from '#main/store/cache';
import { ChatIndex } from '#main/store/chat-index';
import type { Database } from '#main/store/database';
import { Store } from '#main/store/store';
import { TurnRecords } from '#main/store/turn-records';
import { UnsentWords } from '#main/store/unsent-words';
import { blankServer } from '#shared/ipc/servers';
import { signal, test } from '../../support/unit';

/** Which of these words anyone could find in the data file and its journal. */
function onDisk({ path }: Database, ...words: string[]) {
  const bytes = Buffer.concat([path, `${path}-wal`].filter(existsSync).map((file) => readFileSync(file)));
  return words.filter((word) => bytes.includes(word));
}

test("a deleted chat's words and images leave the disk at once", async ({ world, workspace, database }) => {
  const cache = (workspace.context.cache = new Cache(database, 'local'));
  const image = `data:image/jpeg;base64,${'PIXELS'.repeat(20_000)}`;
  const ask = async (text: string) => {
    const chat = workspace.create(crypto.randomUUID(), world.project);
    workspace.watch(chat, new AbortController().signal);
    const attachments = text === 'Plum' ? [{ type: 'image' as const, id: 'i', name: 'a.jpg', url: image }] : [];
    chat.send({ id: crypto.randomUUID(), text, attachments });
    await expect.poll(() => chat.view.turns.at(-1)?.outcome.type).toBe('done');
    return chat;
  };
  await ask('Pear');
  const chat = await ask('Plum');
  chat.saveDraft({ text: 'Damson' });
  cacheChat(cache, chat.view.sessionId!, chat.view);
  await listChats(workspace.context, { limit: 10, automated: false }, signal);
  const words = ['Pear', 'Plum', 'Damson', 'PIXELS'];
  expect(onDisk(database, ...words)).toEqual(words);

  await deleteChat(workspace, chat, signal);
  expect(onDisk(database, ...words)).toEqual(['Pear']);
});

test('what was deleted without being zeroed goes when the file is rebuilt, which is done once', ({ database }) => {
  const leaveBehind = (word: string) => {
    const plain = new Sqlite(database.path);
    plain.pragma('secure_delete = OFF');
    plain.prepare("INSERT INTO kept_values VALUES ('x', ?)").run(word.repeat(50_000));
    plain.exec("DELETE FROM kept_values WHERE name = 'x'");
    plain.close();
  };
  const afterRebuild = (word: string) => {
    database.rebuildIfErased();
    database.all(z.unknown(), 'PRAGMA wal_checkpoint(TRUNCATE)');
    return onDisk(database, word);
  };
  leaveBehind('Quince');
  expect(afterRebuild('Quince')).toEqual([]);
  leaveBehind('Medlar');
  expect(afterRebuild('Medlar')).toEqual(['Medlar']);
  database.erase(() => undefined);
  expect(afterRebuild('Medlar')).toEqual([]);
});

function storeWithServers(database: Database, ids: string[]) {
  const store = new Store(database.path);
  onTestFinished(() => store.database.close());
  for (const id of ids) {
    new ServerList(store).save(blankServer(id, id));
    const entry = {
      home: null,
      sessionId: null,
      folder: null,
      modelId: null,
      modeId: null,
      options: {},
      origin: null,
      isNamed: false,
      activeAt: 0,
    };
    new ChatIndex(store.database, id).save({ ...entry, id: 'c', title: `title of ${id}` });
    const unsent = new UnsentWords(store.database, id, 'c');
    unsent.saveDraft({ text: `draft of ${id}` }, Date.now());
    unsent.saveOutbox([{ id: 'm', text: `queue of ${id}` }]);
    const records = new TurnRecords(store.database, id, 'c');
    const turn = {
      id,
      prompt: { text: `prompt of ${id}` },
      parts: [],
      outcome: { type: 'running' as const },
      startedAt: 0,
    };
    records.saveWhole({ turn, position: 0, state: { type: 'running', after: 'start' } });
    records.append(id, { type: 'text', text: `reply of ${id}` }, 0);
    new Cache(store.database, id).set('list:', `cache of ${id}`);
    store.kept(`pins:${id}`, z.string(), '').set(`pins of ${id}`);
    store.kept(`last-chat:${id}:work`, z.string(), '').set(`last chat of ${id}`);
  }
  return store;
}

const wordsOf = (id: string) =>
  ['title', 'draft', 'queue', 'prompt', 'reply', 'cache', 'pins', 'last chat'].map((kind) => `${kind} of ${id}`);

test('a removed server takes its words with it, and the secrets that no other uses', async ({
  world,
  host,
  database,
}) => {
  const sshConfig = world.write(
    'ssh-config',
    'Host stays\n  ProxyJump jump.test\n  IdentityFile /keys/shared\nHost goes\n  IdentityFile /keys/shared\n  IdentityFile /keys/own\nHost *\n  User me\n',
  );
  const store = storeWithServers(database, ['stays', 'goes']);
  const kept = { 'password:me@stays:22': 'A', 'password:me@jump.test:22': 'B', 'passphrase:/keys/shared': 'C' };
  keptSecrets(store).set({ ...kept, 'password:me@goes:22': 'sealed one', 'passphrase:/keys/own': 'sealed two' });
  const gone = [...wordsOf('goes'), 'sealed one', 'sealed two'];
  expect(onDisk(database, ...gone)).toEqual(gone);

  (await prepareRemoval(store, 'goes', { local: host, sshConfig }, signal))();
  expect(onDisk(database, ...gone, ...wordsOf('stays'))).toEqual(wordsOf('stays'));
  expect([new ServerList(store).all().map(({ id }) => id), keptSecrets(store).get()]).toEqual([['stays'], kept]);
});

test('a broken SSH config stops a removal only while there are secrets to tell apart', async ({
  world,
  host,
  database,
}) => {
  const ssh = { local: host, sshConfig: world.write('ssh-config', 'NoSuchKeyword yes\n') };
  const store = storeWithServers(database, ['stays', 'goes']);
  keptSecrets(store).set({ 'password:me@stays:22': 'A' });
  await expect(prepareRemoval(store, 'goes', ssh, signal)).rejects.toThrow('could not tell which saved passwords');
  keptSecrets(store).remove();
  (await prepareRemoval(store, 'goes', ssh, signal))();
  expect(new ServerList(store).all().map(({ id }) => id)).toEqual(['stays']);
});

test('the lines in which Hermes quotes a prompt are told from its warnings', () => {
  const at = '2026-01-01 00:00:00';
  const quoting = [
    `${at} [INFO] acp_adapter.server: Prompt on session s: first line`,
    'second line',
    `${at} [INFO] agent.turn_context: conversation turn: session=s msg='first line second line'`,
  ];
  const others = [
    'Traceback (most recent call last):',
    `${at} [WARNING] tools.registry: a tool is unavailable`,
    `${at} [INFO] tools.mcp_tool: MCP: registered 2 tool(s)`,
  ];
  expect([...quoting, ...others].filter(promptQuoteDetector())).toEqual(quoting);
});
