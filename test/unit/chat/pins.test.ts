import { expect } from 'vitest';
import { Pins } from '#main/chat/pins';
import { Kept } from '#main/store/kept';
import { signal } from '../../support/unit';
import { test } from '../hermes/later-db';

test("Hermes's pins show beside ours, and Unpin hides one until Hermes pins it anew", async ({
  db,
  history,
  database,
}) => {
  const pins = new Pins({ kept: (...args) => new Kept(database, ...args) }, 'local');
  const shown = async () => (await pins.chats(history, signal)).map(({ sessionId }) => sessionId);
  db.chat('ours', ['Hi', 'Ho']);
  db.chat('archived', ['Hi', 'Ho'], { pinned: 1, archived: 1 });
  db.chat('root', ['Hi', 'Ho'], { end_reason: 'compression', ended_at: 1 });
  db.chat('child', ['More', 'Yes'], { parent_session_id: 'root', pinned: 1 });
  pins.set('ours', true);
  expect(await shown()).toEqual(['ours', 'root']);

  pins.set('root', false);
  expect([await shown(), await shown()]).toEqual([['ours'], ['ours']]);

  db.sqlite.exec('UPDATE sessions SET pinned = 0');
  await shown();
  db.sqlite.exec("UPDATE sessions SET pinned = 1 WHERE id != 'archived'");
  expect(await shown()).toEqual(['ours', 'root']);
});
