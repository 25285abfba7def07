import { EventEmitter } from 'node:events';
import { expect, vi } from 'vitest';
import { serveChat } from '#main/desktop/features/chat';
import { serveSplit } from '#main/desktop/features/split';
import { PageChannel } from '#main/desktop/page-channel';
import { restoredSplit } from '#main/desktop/split-memory';
import { WatchedChats } from '#main/desktop/watched-chats';
import { Kept } from '#main/store/kept';
import type { ChatStore } from '#renderer/chat/chat-store';
import { mapSplit, onePane, type Split } from '#shared/split';
import { replyText } from '#shared/transcript/model';
import { test as base } from '../../support/unit';
import { exchanges } from '../../support/world';

/** The page's stores and the main process's end of one window, joined as IPC joins them: by copies, in order, later. */
const test = base.extend('window', async ({ world, workspace, database }) => {
  world.seed('left', ['Hi', 'Left']);
  world.seed('right', ['Hi', 'Right']);
  const pushes = new EventEmitter();
  const later = () => new Promise((resolve) => setImmediate(resolve));
  const pushed: string[] = [];
  const channel = new PageChannel((name, payload) => {
    const copy = structuredClone(payload);
    pushed.push(JSON.stringify(copy));
    void later().then(() => pushes.emit(name, copy));
  });
  const chats = new WatchedChats(workspace, onePane(workspace.open('left')));
  const store = { kept: (...args) => new Kept(database, ...args) };
  const life = new AbortController();
  serveSplit({ page: channel, workspace, chats, store, signal: life.signal });
  serveChat({ page: channel, workspace });
  vi.stubGlobal('petasos', {
    listen: (name: string, listener: () => void) => pushes.on(name, listener),
    call: async (name: string, args: unknown) => {
      await later();
      const value = structuredClone(await channel.answer(name, args));
      await later();
      return { value };
    },
  });

  const loadPage = async () => {
    pushes.removeAllListeners();
    vi.resetModules();
    const page = { ...(await import('#renderer/chat/watched-chats')), ...(await import('#renderer/chat/drafts')) };
    await page.mirrorChats();
    return page;
  };
  const page = await loadPage();
  const watchId = page.watchChat('right');
  const [left, right] = [page.focusedChat(), page.useWatchedChats.getState().watches[watchId]!];
  await expect.poll(() => [replies(left), replies(right)]).toEqual([['Left'], ['Right']]);
  const watchedIds = () => workspace.chats.filter((chat) => workspace.isWatched(chat)).map(({ id }) => id);
  return { page, chats, store, life, left, right, watchId, watchedIds, loadPage, pushed };
});

const replies = (chat: ChatStore) => chat.getState().turns.map(replyText);

test('one window watches two chats, and each gets only its own patches', async ({ window: { page, left, right } }) => {
  const seen = { left: '', right: '' };
  left.subscribe((view) => (seen.left += JSON.stringify(view)));
  right.subscribe((view) => (seen.right += JSON.stringify(view)));

  await Promise.all([page.sendMessage('left', { text: 'Apples' }), page.sendMessage('right', { text: 'Pears' })]);

  await expect.poll(() => replies(left)).toEqual(['Left', 'You said: Apples']);
  await expect.poll(() => replies(right)).toEqual(['Right', 'You said: Pears']);
  expect(seen.left).not.toContain('Pears');
  expect(seen.right).not.toContain('Apples');
  expect(page.focusedChat()).toBe(left);
});

test('a watched chat keeps its store, and stays up to date, as the focus comes and goes', async ({ window }) => {
  const { page, right, watchedIds } = window;
  expect(page.showChat('right')).toBe(right);
  await expect.poll(watchedIds).toEqual(['right']);

  const left = page.showChat('left');
  await page.sendMessage('right', { text: 'Pears' });

  await expect.poll(() => [replies(left), replies(right)]).toEqual([['Left'], ['Right', 'You said: Pears']]);
});

test('a chat is let go when its last watch ends', async ({ window: { page, right, watchId, watchedIds } }) => {
  const second = page.watchChat('right');
  page.unwatchChat(watchId);
  await page.sendMessage('right', { text: 'Pears' });
  await expect.poll(() => replies(right)).toEqual(['Right', 'You said: Pears']);

  page.unwatchChat(second);

  await expect.poll(watchedIds).toEqual(['left']);
  expect(page.isWatched(right)).toBe(false);
});

test('a reload ends the watches of the page before it, and keeps the focus', async ({ window }) => {
  const page = await window.loadPage();
  expect(window.watchedIds()).toEqual(['left']);
  expect(replies(page.focusedChat())).toEqual(['Left']);
});

test('the page drops a watched chat that is deleted', async ({ workspace, window: { page, chats, left, right } }) => {
  chats.remove(workspace.open('right'), () => workspace.create('unused', null));
  await expect.poll(() => page.isWatched(right)).toBe(false);
  expect(page.focusedChat()).toBe(left);
});

type Page = { useWatchedChats: { getState(): Split<ChatStore> } };

/** The chats' ids from left to right, with a star on the focused one. */
const drawn = ({ panes, focused }: Split<{ id: string }>) =>
  panes.map(({ chat }) => chat.id + (chat.id === focused.id ? '*' : '')).join(' ');

const onPage = (page: Page) => drawn(mapSplit(page.useWatchedChats.getState(), (chat) => chat.getState()));

test('moving the focus between panes sends no chat again, and both stay up to date', async ({ window }) => {
  const { page, chats, left, right, watchId } = window;
  page.showChat('right', true);
  page.unwatchChat(watchId);
  await expect.poll(() => drawn(chats.split)).toBe('left right*');
  await page.sendMessage('left', { text: 'Apples' });
  await expect.poll(() => replies(left)).toEqual(['Left', 'You said: Apples']);
  const { turns } = right.getState();

  page.showChat('left');
  page.showChat('right');
  await page.callSplit('chat.hidden', ['left']);

  expect(right.getState().turns).toBe(turns);
  expect(chats.split.panes.map(({ chat }) => chats.isInView(chat))).toEqual([false, true]);
});

test('quick changes never flash an earlier one, and end the same on both sides', async ({ world, window }) => {
  const { page, chats, left } = window;
  world.seed('third', ['Hi', 'Third']);
  page.showChat('third', true);
  page.showChat('right');
  page.closePane(left);
  page.showChat('left', true);
  page.showChat('third', true);
  page.showChat('right');
  const seen = new Set([onPage(page)]);
  page.useWatchedChats.subscribe(() => seen.add(onPage(page)));

  const shown = () => page.useWatchedChats.getState().panes.flatMap(({ chat }) => replies(chat));
  await expect.poll(shown).toEqual(['Right', 'Left', 'Third']);
  await expect.poll(() => drawn(chats.split)).toBe('right* left third');
  expect([...seen]).toEqual(['right* left third']);
});

test('a chat that the main process shows while the page moves the focus keeps its pane', async ({
  world,
  workspace,
  window,
}) => {
  const { page, chats } = window;
  world.seed('third', ['Hi', 'Third']);
  page.showChat('right', true);
  await expect.poll(() => drawn(chats.split)).toBe('left right*');

  page.showChat('left');
  chats.focus(workspace.open('third'));

  await expect.poll(() => onPage(page)).toBe('left* third');
  await expect.poll(() => replies(page.useWatchedChats.getState().panes[1]!.chat)).toEqual(['Third']);
});

test("a chat that is made from another takes that one's pane, wherever the focus is by then", async ({
  workspace,
  window,
}) => {
  const { page, chats } = window;
  page.showChat('right', true);
  await expect.poll(() => drawn(chats.split)).toBe('left right*');
  chats.replace(workspace.open('left'), workspace.create('fresh', null));
  await expect.poll(() => onPage(page)).toBe('fresh right*');
});

test('the panes come back, with a chat that the launch names in the focused one', async ({ workspace, window }) => {
  const { page, chats, store } = window;
  page.showChat('right', true);
  const blankId = page.newChat(null, true);
  page.showChat('right');
  await expect.poll(() => drawn(chats.split)).toBe(`left right* ${blankId}`);
  const restored = (first: string) => drawn(restoredSplit(store, workspace, workspace.create(first, null)));

  expect(restored('right')).toMatch(/^left right\* [\w-]{36}$/);
  expect(restored('left')).toMatch(/^left\* right [\w-]{36}$/);
  expect(restored('fresh')).toMatch(/^left fresh\* [\w-]{36}$/);
});

test('a pane with an empty chat comes back in its folder, and is not in view until the page says so', async ({
  world,
  workspace,
  window,
}) => {
  const { page, chats, store, life } = window;
  const blankId = page.newChat(null, true);
  page.showChat('left');
  await expect.poll(() => drawn(chats.split)).toBe(`left* ${blankId}`);
  workspace.open(blankId).setFolder(world.bin);
  life.abort();

  const restored = new WatchedChats(workspace, restoredSplit(store, workspace, workspace.open('left')));
  const [left, blank] = restored.split.panes.map(({ chat }) => chat);
  expect(blank!.view.folder).toBe(world.bin);
  expect([restored.isInView(left!), restored.isInView(blank!)]).toEqual([true, false]);
  restored.setHidden([]);
  expect(restored.isInView(blank!)).toBe(true);
});

/** Shows each chat in turn, and waits until it has been read. */
async function visit({ showChat }: { showChat: (id: string) => ChatStore }, ...ids: string[]) {
  for (const id of ids) {
    const chat = showChat(id);
    await expect.poll(() => chat.getState().sessionId === id && replies(chat).length > 0).toBe(true);
  }
}

test('going back shows a chat at once with its earlier pages, and sends only what is new', async ({
  world,
  workspace,
  window: { page, pushed, watchedIds },
}) => {
  world.seed('long', exchanges(250));
  await visit(page, 'long');
  workspace.open('long').reader.loadEarlier();
  await expect.poll(() => replies(page.focusedChat())).toHaveLength(200);
  await visit(page, 'left');
  await expect.poll(() => watchedIds().toSorted()).toEqual(['left', 'right']);
  for (const [role, content] of Object.entries({ user: 'More', assistant: 'From elsewhere' }))
    world.db.append('long', { role, content });
  pushed.length = 0;

  const long = page.showChat('long');

  expect(replies(long)).toHaveLength(200);
  await expect.poll(() => replies(long).slice(199)).toEqual(['Answer 249', 'From elsewhere']);
  expect(pushed.join()).not.toContain('Answer ');
  expect(world.received('session/load')).toEqual([]);
});

test('a chat that was left gets no patches, and catches up on going back', async ({ workspace, window }) => {
  const { page, chats, pushed } = window;
  page.showChat('right');
  await expect.poll(() => drawn(chats.split)).toBe('right*');
  await page.sendMessage('left', { text: 'Apples' });
  await expect.poll(() => workspace.open('left').view.turns).toHaveLength(2);
  expect(pushed.join()).not.toContain('Apples');

  const left = page.showChat('left');

  await expect.poll(() => replies(left)).toEqual(['Left', 'You said: Apples']);
});

test('only the last three chats that were left are kept, on both sides', async ({ world, workspace, window }) => {
  const { page } = window;
  for (const id of 'abcd') world.seed(id, ['Hi', id]);
  await visit(page, 'a', 'b', 'c', 'd');

  expect(workspace.chats.map(({ id }) => id).toSorted()).toEqual(['a', 'b', 'c', 'd', 'right']);
  expect(replies(page.showChat('a'))).toEqual(['a']);
  const left = page.showChat('left');
  expect(replies(left)).toEqual([]);
  await expect.poll(() => replies(left)).toEqual(['Left']);
});

test('a chat that holds too much text is not kept', async ({ world, workspace, window: { page } }) => {
  world.seed(
    'huge',
    exchanges(7, () => 'x'.repeat(2_000_000)),
  );
  await visit(page, 'huge');
  page.showChat('left');

  await expect.poll(() => workspace.chats.map(({ id }) => id)).not.toContain('huge');
  await page.callSplit('chat.hidden', []);
  expect(replies(page.showChat('huge'))).toEqual([]);
});

test('the page forgets a kept chat that is deleted', async ({ workspace, window: { page, chats } }) => {
  page.showChat('right');
  await expect.poll(() => drawn(chats.split)).toBe('right*');
  const left = workspace.open('left');
  await workspace.release(left);
  chats.remove(left, () => workspace.create('unused', null));
  await page.callSplit('chat.hidden', []);

  expect(replies(page.showChat('left'))).toEqual([]);
});
