import { expect } from 'vitest';
import { signal } from '../../support/unit';
import { exchanges } from '../../support/world';
import { lines, reply, step, test, turnsOf, user } from './later-db';

const said = (...indexes: number[]) => indexes.map((index) => `Question ${index} → Answer ${index}`);
const summarised = (index: number) => `${said(index).join()} (summary: Earlier.)`;

test.for(['display_order', 'message_uid'])(
  'after two compactions and a rewind each message shows once, also with no %s',
  async (column, { db, history }) => {
    const all = exchanges(7);
    db.chat('s', all.slice(0, 8));
    db.compact('s', 2, 2);
    db.add('s', ...all.slice(8));
    db.compact('s', 2, 4);
    db.rewind('s', 'Question 6');
    db.sqlite.exec(`UPDATE messages SET ${column} = NULL`);
    const expected = [...said(0, 1), summarised(2), ...said(3), summarised(4), ...said(5)];
    expect(lines(await turnsOf(history, 's'))).toEqual(expected);

    const pages = history.pages('s');
    const paged: string[] = [];
    for (let page = await pages.latest(1, signal); ;) {
      paged.unshift(...lines(page.turns.map(({ turn }) => turn)));
      const earlier = page.hasEarlier && (await pages.before(page.turns[0]!, 1, signal));
      if (typeof earlier !== 'object') break;
      page = earlier;
    }
    expect(paged).toEqual(expected);
  },
);

test('a kept turn that repeats the one before the summary is not taken for its copy', async ({ db, history }) => {
  db.chat('s', ['Go', 'Done', 'Go', 'Done']);
  db.compact('s', 0, 2);
  expect(lines(await turnsOf(history, 's'))).toEqual(['Go → Done (summary: Earlier.)', 'Go → Done']);
});

test('search and find lead to the one turn that shows a copied row, which has its whole result', async ({
  db,
  history,
}) => {
  const [prompt, , result] = db.chat('s', [user('needle'), ...step('a', 'The whole'), reply('Yes'), ...exchanges(2)]);
  db.compact('s', 4, 2);
  db.sqlite.exec("UPDATE messages SET content = 'Pruned' WHERE role = 'tool' AND active");
  const [first] = (await history.pages('s').latest(100, signal)).turns;
  const [hit] = await history.search('needle', signal);
  expect(await history.locate('s', hit!.row!, signal)).toBe(first?.turn.id);
  expect(await history.find('s', 'needle', signal)).toEqual([prompt]);
  expect(first?.steps?.flatMap(({ results }) => results.map(({ row }) => row))).toEqual([result]);
});

test('a summary that shares the row of a copy shows alone, in its own place', async ({ db, history }) => {
  db.chat('s', exchanges(2));
  const last = db.live('s').at(-1);
  const content = '[CONTEXT SUMMARY]: Earlier.\n--- END OF CONTEXT SUMMARY, not the summary above ---\n\nAnswer 1';
  db.compact('s', 0, 0, { ...last, content, _compressed_summary: 1 });
  expect(lines(await turnsOf(history, 's'))).toEqual([...said(0), summarised(1)]);
});

test('rows stand in their display order, one for each value, even with no compaction', async ({ db, history }) => {
  db.chat('s', ['Two', 'Dos', 'One', 'Uno', 'Two']);
  db.sqlite.exec("UPDATE messages SET display_order = instr('One Uno Two Dos', content)");
  expect(lines(await turnsOf(history, 's'))).toEqual(['One → Uno', 'Two → Dos']);
});

test('the copies of a compaction from before the upgrade are still recognised', async ({ db, history }) => {
  db.chat('s', exchanges(2));
  db.sqlite.exec('UPDATE messages SET active = 0, compacted = 1');
  db.add('s', reply('[CONTEXT SUMMARY]: Earlier.'));
  db.add('s', ...exchanges(4).slice(2));
  db.compact('s', 0, 2);
  expect(lines(await turnsOf(history, 's'))).toEqual([...said(0), summarised(1), summarised(2), ...said(3)]);
});

test('a turn of several steps in a compacted chat is read again as it grows', async ({ db, history }) => {
  db.chat('s', exchanges(3));
  db.compact('s', 2, 2);
  db.add('s', user('Work'), ...step('a', 'One'), ...step('b', 'Two'));
  const pages = history.pages('s');
  const { turns } = await pages.latest(1, signal);
  db.add('s', reply('Done'));
  expect(await pages.from(turns.at(-1)!, signal)).toMatchObject([{ messages: 6 }]);
});
