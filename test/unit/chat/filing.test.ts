import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { deleteChat } from '#main/chat/chat-actions';
import { ChatMarks } from '#main/chat/chat-marks';
import { listChats } from '#main/chat/offline';
import type { Workspace } from '#main/chat/workspace';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { eraseServer } from '#main/store/erase-server';
import { Filings } from '#main/store/filing';
import { MIGRATIONS } from '#main/store/migrations';
import { Store } from '#main/store/store';
import { TurnRecords } from '#main/store/turn-records';
import type { ChatListQuery } from '#shared/sessions';
import { Headless, serveWorld } from '../../support/headless';
import { signal, test } from '../../support/unit';

const DAY = 24 * 60 * 60;

function sidebarOf(workspace: Workspace) {
  const store = new Store(workspace.context.database.path);
  const life = new AbortController();
  onTestFinished(() => {
    life.abort();
    store.database.close();
  });
  const marks = new ChatMarks(workspace, store, life.signal);
  const { archive, unread } = marks;
  const list = (query: Partial<ChatListQuery> = {}) =>
    listChats(workspace.context, { limit: 50, automated: false, ...query }, signal, archive);
  const filings = new Filings(workspace.context.database, workspace.server.id);
  return {
    archive,
    markedIds: async () => (await marks.all()).map(({ chatId }) => chatId).sort(),
    list,
    ids: async (query?: Partial<ChatListQuery>) => (await list(query)).chats.map(({ sessionId }) => sessionId),
    unreadIds: async () => [...(await unread.among((await list()).chats))].map(({ sessionId }) => sessionId),
    settled: () => expect.poll(() => filings.undatedIds()).toEqual([]),
  };
}

test('both lists come in full pages, however many chats are archived', async ({ world, workspace }) => {
  const ids = Array.from({ length: 30 }, (_, index) => `s${index}`);
  ids.forEach((id, index) => world.seed(id, ['Hi', 'Ho'], { at: 1.7e9 - index }));
  world.seedChain(
    'chain',
    [
      ['Before', 'Noted'],
      ['After', 'Noted'],
    ],
    'Chain',
  );
  const { archive, list } = sidebarOf(workspace);
  for (const id of ['chain', ...ids.slice(0, 22)]) archive.add(id);
  const pages = async (query: Partial<ChatListQuery>): Promise<string[][]> => {
    const { chats, cursor } = await list(query);
    return [chats.map(({ sessionId }) => sessionId), ...(cursor === null ? [] : await pages({ ...query, cursor }))];
  };
  expect(await pages({ limit: 5 })).toEqual([ids.slice(22, 27), ids.slice(27)]);
  expect(await pages({ limit: 20, archived: 'only' })).toEqual([['chain', ...ids.slice(0, 19)], ids.slice(19, 22)]);
  expect(await pages({ archived: 'too' })).toEqual([['chain', ...ids]]);
});

test("Hermes's own flag counts, and Unarchive overrules it until Hermes sets it anew", async ({ world, workspace }) => {
  world.use('later');
  world.seed('a', ['Hi', 'Ho']);
  const { archive, ids } = sidebarOf(workspace);
  const both = async () => [await ids(), await ids({ archived: 'only' })];
  const setFlag = (flag: number) => world.db.sqlite.exec(`UPDATE sessions SET archived = ${flag}`);
  setFlag(1);
  expect(await both()).toEqual([[], ['a']]);
  archive.restore('a');
  expect(await both()).toEqual([['a'], []]);
  setFlag(0);
  await ids();
  setFlag(1);
  expect(await both()).toEqual([[], ['a']]);
});

test('a message sent here brings back a chat that Hermes archived and no list has shown', async ({ world }) => {
  world.use('later');
  world.seed('a', ['Hi', 'Ho']);
  world.db.sqlite.exec('UPDATE sessions SET archived = 1');
  const app = new Headless(world, { chatId: 'a' });
  const { ids } = sidebarOf(app.workspace);
  await app.ask('More');
  expect(await ids()).toEqual(['a']);
});

test("a message from elsewhere brings a chat back, whatever the server's clock says", async ({ world, workspace }) => {
  const now = Date.now() / 1000;
  world.seed('ahead', ['Hi', 'Ho'], { at: now + DAY });
  world.seed('behind', ['Hi', 'Ho'], { at: now - DAY });
  const { archive, ids, settled } = sidebarOf(workspace);
  archive.add('ahead');
  archive.add('behind');
  await settled();
  expect(await ids()).toEqual([]);
  world.db.append('behind', { role: 'user', content: 'One more', timestamp: now - DAY + 5 });
  expect([await ids(), await ids({ archived: 'only' })]).toEqual([['behind'], ['ahead']]);
});

test('an archived chat works on, and comes back with its reply or its request', async ({ world }) => {
  const ask = {
    toolCall: { toolCallId: 'call', title: 'rm x' },
    options: [{ optionId: 'yes', name: 'Allow', kind: 'allow_once' }],
  };
  const Slow = [{ say: 'Begun.' }, { until: 'end' }, { say: ' Ended.' }];
  world.faults({ turns: { Slow, Asks: [{ say: 'Begun.' }, { until: 'ask' }, { ask }, { until: 'never' }] } });
  const app = new Headless(world);
  const { archive, ids, settled } = sidebarOf(app.workspace);
  let published = app.view;
  app.chat.changed.add((view) => (published = view));
  const archiveDuring = async (prompt: string) => {
    app.send(prompt);
    await expect.poll(() => published.open?.prompt?.text).toBe(prompt);
    await app.untilSaid('Begun.');
    archive.add(app.chat.id);
    await settled();
  };
  await app.ask('Hello');
  await archiveDuring('Slow');
  world.db.append(app.view.sessionId!, { role: 'tool', content: 'A row of the running turn' });
  expect(await ids()).toEqual([]);
  world.release('end');
  await app.atRest();
  expect([app.lines.at(-1), await ids()]).toEqual([expect.stringContaining('Begun. Ended.'), [app.view.sessionId]]);

  await archiveDuring('Asks');
  expect(await ids()).toEqual([]);
  world.release('ask');
  await expect.poll(() => published.activity).toBe('needs-you');
  expect(() => archive.add(app.chat.id)).toThrow('waiting for your answer');
  expect(await ids()).toEqual([app.view.sessionId]);
});

test('a chat is archived and brought back while its server is out of reach', async ({ world }) => {
  world.seed('a', ['Hi', 'Ho']);
  const { route, proxy } = await serveWorld(world);
  const { archive, ids, list } = sidebarOf(new Headless(world, { route }).workspace);
  await ids();
  await proxy.stop();
  await expect.poll(list).toHaveProperty('cachedAt');
  archive.add('a');
  expect(await ids()).toEqual([]);
  archive.restore('a');
  expect(await ids()).toEqual(['a']);
});

test('only a finished reply from after the first launch is unread, until it is seen', async ({ world, workspace }) => {
  world.use('later');
  for (const id of ['old', 'asked', 'working', 'replied', 'read-in-hermes']) world.seed(id, ['Hi', 'Ho']);
  const { unreadIds } = sidebarOf(workspace);
  expect(await unreadIds()).toEqual([]);
  world.db.append('asked', { role: 'user', content: 'And?' });
  world.db.append('working', { role: 'assistant', content: 'Let me look', tool_calls: '[]' });
  for (const id of ['replied', 'read-in-hermes']) world.db.append(id, { role: 'assistant', content: 'News' });
  world.db.sqlite.exec("UPDATE sessions SET last_read_at = unixepoch() + 5 WHERE id = 'read-in-hermes'");
  expect(await unreadIds()).toEqual(['replied']);
  expect(await sidebarOf(workspace).unreadIds()).toEqual(['replied']);

  const watching = new AbortController();
  workspace.watch(workspace.open('replied'), watching.signal);
  expect(await unreadIds()).toEqual([]);
  await expect.poll(() => new Filings(workspace.context.database, 'local').get('replied').readUpTo).not.toBeNull();
  watching.abort();
  expect(await sidebarOf(workspace).unreadIds()).toEqual([]);
});

test('a turn in view is noted as read at its end, and not at each step', async ({ world }) => {
  world.faults({ turns: { Slow: [{ say: 'Begun.' }, { until: 'end' }] } });
  const app = new Headless(world);
  sidebarOf(app.workspace);
  const readUpTo = () => new Filings(app.database, 'local').get(app.chat.id).readUpTo;
  await app.ask('Hello');
  await expect.poll(readUpTo).not.toBeNull();
  app.send('Slow');
  await app.untilSaid('Begun.');
  world.db.append(app.view.sessionId!, { role: 'tool', content: 'A step', timestamp: 4e9 });
  await app.workspace.checkHistory(signal);
  await app.chat.reader.refresh();
  expect(readUpTo()).toBeLessThan(4e12);
  world.release('end');
  await expect.poll(readUpTo).toBe(4e12);
});

test('a store from before filing keeps its unread chats, and filing goes with its chat or its server', async ({
  world,
  workspace,
  database,
}) => {
  const path = `${database.path}.old`;
  const old = new Database(path, MIGRATIONS.slice(0, 5));
  old.run(`INSERT INTO kept_values VALUES ('unread:local', '["a"]')`);
  old.close();
  world.seed('a', ['Hi', 'Ho']);
  world.seed('b', ['Hi', 'Ho']);
  expect(await sidebarOf(new Headless(world, { store: 'petasos.db.old' }).workspace).unreadIds()).toEqual(['a']);

  const { archive, unreadIds, settled } = sidebarOf(workspace);
  await unreadIds();
  archive.add('a');
  archive.add('b');
  await settled();
  const left = () =>
    database.all(
      z.unknown(),
      "SELECT chat_id FROM filing UNION ALL SELECT 'start' FROM kept_values WHERE name LIKE 'read%'",
    );
  await deleteChat(workspace, workspace.open('a'), signal);
  expect(left()).toEqual([{ chat_id: 'b' }, { chat_id: 'start' }]);
  eraseServer(database, 'local');
  expect(left()).toEqual([]);
});

test('a turn that Hermes never stored earns no mark for a chat that Hermes lists', async ({
  world,
  workspace,
  database,
}) => {
  const saveChat = (id: string, states: ('settled' | 'never-stored')[]) => {
    const entry = { ...workspace.create('blank', null).details.entry, id, sessionId: id, title: id };
    new ChatIndex(database, 'local').save(entry);
    states.forEach((type, position) =>
      new TurnRecords(database, 'local', id).saveWhole({
        turn: { id: `${id} ${position}`, prompt: null, parts: [], outcome: { type: 'done' }, startedAt: 1 },
        position,
        state: type === 'settled' ? { type, link: { at: 1, key: 'k', opening: '' } } : { type, after: 'unknown' },
      }),
    );
  };
  world.seed('listed', ['Hi', 'Ho']);
  saveChat('listed', ['settled', 'never-stored']);
  saveChat('only-ours', ['never-stored']);
  world.seed('reset', []);
  saveChat('reset', ['settled', 'never-stored']);
  const { markedIds } = sidebarOf(workspace);
  expect(await markedIds()).toEqual(['listed', 'only-ours', 'reset']);
  await expect.poll(markedIds).toEqual(['only-ours', 'reset']);
});

test('a chat that is only kept for going back to has no mark, which would outlast its deletion', async ({ world }) => {
  const first = new Headless(world);
  // A command is never stored, which is a second reason for a mark.
  await first.ask('Hello', '/version');
  const { id } = first.chat;
  await first.quit();
  const { workspace } = new Headless(world);
  const { markedIds } = sidebarOf(workspace);
  const stop = new AbortController();
  const chat = workspace.open(id);
  workspace.watch(chat, stop.signal);
  await chat.reader.refresh();
  expect(await markedIds()).toContain(id);
  stop.abort();
  world.db.sqlite.exec('DELETE FROM messages; DELETE FROM sessions');
  await expect.poll(markedIds).not.toContain(id);
  expect(workspace.chats).toContain(chat);
});
