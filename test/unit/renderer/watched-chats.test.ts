import { EventEmitter } from 'node:events';
import { expect, vi } from 'vitest';
import { serveChat } from '#main/desktop/features/chat';
import { serveSplit } from '#main/desktop/features/split';
import { PageChannel } from '#main/desktop/page-channel';
import { WatchedChats } from '#main/desktop/watched-chats';
import { Kept } from '#main/store/kept';
import type { ChatStore } from '#renderer/chat/chat-store';
import { onePane } from '#shared/split';
import { replyText } from '#shared/transcript/model';
import { test as base } from '../../support/unit';

/** The page's stores and the main process's end of one window, joined as IPC joins them: by copies, in order, later. */
const test = base.extend('window', async ({ world, workspace, database }) => {
  world.seed('left', ['Hi', 'Left']);
  world.seed('right', ['Hi', 'Right']);
  const pushes = new EventEmitter();
  const later = () => new Promise((resolve) => setImmediate(resolve));
  const channel = new PageChannel((name, payload) => {
    const copy = structuredClone(payload);
    void later().then(() => pushes.emit(name, copy));
  });
  const chats = new WatchedChats(workspace, onePane(workspace.open('left')));
  const store = { kept: (...args) => new Kept(database, ...args) };
  serveSplit({ page: channel, workspace, chats, store });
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
  return { page, chats, left, right, watchId, watchedIds, loadPage };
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
