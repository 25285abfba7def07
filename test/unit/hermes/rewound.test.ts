import { expect } from 'vitest';
import { signal } from '../../support/unit';
import { exchanges } from '../../support/world';
import { reply, test, turnsOf, user } from './later-db';

test('rewound turns are named by the times that they had, and a retry of one is not', async ({ db, history }) => {
  db.chat('s', exchanges(3));
  const times = (await turnsOf(history, 's')).map(({ startedAt }) => startedAt);
  expect(await history.rewound('s', signal)).toEqual([]);
  db.rewind('s', 'Question 1');
  db.add('s', 'Question 1', 'Another answer');
  expect(await history.rewound('s', signal)).toEqual(times.slice(1));
});

test('the only turn of a chat can be rewound', async ({ db, history }) => {
  db.chat('s', exchanges(1));
  const [turn] = await turnsOf(history, 's');
  db.rewind('s', 'Question 0');
  expect(await history.rewound('s', signal)).toEqual([turn?.startedAt]);
});

test('of the turns that a compaction kept, only one that was then rewound counts', async ({ db, history }) => {
  db.chat('s', exchanges(5));
  const last = (await turnsOf(history, 's')).at(-1);
  db.compact('s', 2, 4);
  expect(await history.rewound('s', signal)).toEqual([]);
  db.rewind('s', 'Question 4');
  expect(await history.rewound('s', signal)).toEqual([last?.startedAt]);
});

test('a kept turn does not count once its copy has been erased', async ({ db, history }) => {
  db.chat('s', exchanges(5));
  db.compact('s', 0, 4);
  db.sqlite.exec('DELETE FROM messages WHERE active; UPDATE sessions SET rewind_count = 1');
  db.add('s', 'Afresh', 'Yes');
  expect(await history.rewound('s', signal)).toEqual([]);
});

test('prompts that were written anew do not count, even joined', async ({ db, history }) => {
  db.chat('s', [user('a'), user('b'), reply('B')], { rewind_count: 1 });
  const [a, , answer] = db.live('s');
  db.sqlite.exec('UPDATE messages SET active = 0');
  db.add('s', { ...a, content: 'a\n\nb', message_uid: null }, answer!);
  expect(await history.rewound('s', signal)).toEqual([]);
});

test('a queued prompt that was moved, and a note that was retired, do not count', async ({ db, history }) => {
  const retired = user('Switched', { active: 0, display_kind: 'model_switch' });
  db.chat('s', [user('a'), user('b', { active: 0 }), reply('A'), retired, user('b')], { rewind_count: 1 });
  expect(await history.rewound('s', signal)).toEqual([]);
});

test('nothing counts where Hermes has noted no rewind', async ({ db, history }) => {
  db.chat('s', exchanges(2));
  db.sqlite.exec('UPDATE messages SET active = 0 WHERE id > 2');
  expect(await history.rewound('s', signal)).toEqual([]);
  db.sqlite.exec('ALTER TABLE sessions DROP COLUMN rewind_count');
  expect(await history.rewound('s', signal)).toEqual([]);
});
