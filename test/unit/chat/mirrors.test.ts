import { expect } from 'vitest';
import { ChatMirrors } from '#main/desktop/chat-mirrors';
import { type ChatPatch, patchChat } from '#shared/chat-patch';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';

test('a frame in which nothing has changed sends the page nothing', async ({ world }) => {
  const app = new Headless(world);
  await app.ask('Hello');
  const patches: ChatPatch[] = [];
  const { view } = new ChatMirrors((_id, patch) => patches.push(patch)).start(app.chat);

  app.chat.changed.emit(app.view);
  expect(patches).toEqual([]);

  await app.ask('Again');
  await expect.poll(() => patches.reduce(patchChat, view).turns).toEqual(app.view.turns);
});
