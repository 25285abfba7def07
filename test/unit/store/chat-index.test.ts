import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { z } from 'zod';
import { ChatIndex } from '#main/store/chat-index';
import { Database } from '#main/store/database';
import { test } from '../../support/unit';

test('the chats with words of their own are found without a walk over all chats', ({ world }) => {
  const database = new Database(join(world.home, 'petasos.db'));
  const all = vi.spyOn(database, 'all');
  new ChatIndex(database, 'local').withOwnWords();
  const [, sql, ...values] = all.mock.calls[0]!;
  const plan = database.all(z.object({ detail: z.string() }), `EXPLAIN QUERY PLAN ${sql}`, ...values);
  database.close();
  expect(plan.map(({ detail }) => detail).filter((step) => /\bchats\b|CORRELATED/.test(step))).toEqual([
    expect.stringContaining('(server=? AND id=?)'),
  ]);
});
