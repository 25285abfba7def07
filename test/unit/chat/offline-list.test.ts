import { expect, vi } from 'vitest';
import { listChats } from '#main/chat/offline';
import { Cache } from '#main/store/cache';
import { FailureError } from '#shared/failure';
import { signal } from '../../support/unit';
import { test } from '../hermes/later-db';

test('the offline list says which chats can be continued, also from a copy that did not save it', async ({
  db,
  host,
  database,
  workspace: { context },
}) => {
  const cache = (context.cache = new Cache(database, 'local'));
  const list = async () => (await listChats(context, { limit: 10, automated: false }, signal)).chats;
  db.addLedger();
  for (const source of ['telegram', 'cli', 'acp']) db.chat(source, ['Hi', 'Ho'], { source });
  const online = await list();
  vi.spyOn(host, 'query').mockRejectedValue(new FailureError({ kind: 'connection', cause: 'Gone.', remedy: 'Wait.' }));
  expect((await list()).map(({ canContinue }) => canContinue)).toEqual([true, true, false]);

  cache.set(
    'list:',
    online.map(({ canContinue: _unsaved, ...chat }) => chat),
  );
  expect((await list()).map(({ canContinue }) => canContinue)).toEqual([true, false, false]);
});
