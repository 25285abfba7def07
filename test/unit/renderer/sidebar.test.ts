import { expect, test } from 'vitest';
import { FailureError } from '#shared/failure';
import type { ChatMark, StoredChat } from '#shared/sessions';
import { describeFailures, forEachChat } from '#renderer/sessions/batch';
import { drawnTogether, splitAtMatches } from '#renderer/sessions/matches';
import { asRows } from '#renderer/sessions/listing';
import { extended, toggled } from '#renderer/sessions/selection';

const shown = (text: string, query: string) =>
  drawnTogether(splitAtMatches(text, query))
    .map((piece) => (piece.isMatch ? `[${piece.text}]` : piece.text))
    .join('');

test.for([
  ['請檢查redis連線', 'REDIS 檢查', '請[檢查][redis]連線'],
  ['Привет, мир', 'привет', '[Привет], мир'],
  ['Use a.b (v2) not axb', 'a.b (v2', 'Use [a.b] [(v2]) not axb'],
  ['reddish red', 'red reddish', '[reddish] [red]'],
  ['one two three four five six seven match', 'match', '…five six seven [match]'],
  [
    'first one two three four five six seven eight nine ten last',
    'first last',
    '[first] one two three four … eight nine ten [last]',
  ],
  [`${'前'.repeat(30)}連線`, '連線', `…${'前'.repeat(10)}[連線]`],
] as const)('in %s, %s is marked and kept in sight', ([text, query, expected]) => {
  expect(shown(text, query)).toBe(expected);
});

test('a range runs from the last chat that was picked, else from the open one, and can shrink', () => {
  const order = ['a', 'b', 'c', 'd'];
  const none = { chatIds: [], anchor: null };
  const down = extended(toggled(none, 'b'), order, 'a', 'd');
  expect(down.chatIds).toEqual(['b', 'c', 'd']);
  expect(extended(down, order, 'd', 'a').chatIds).toEqual(['a', 'b']);
  expect(extended(none, order, 'c', 'd').chatIds).toEqual(['c', 'd']);
  expect(extended({ chatIds: [], anchor: 'gone' }, order, 'unlisted', 'd').chatIds).toEqual(['d']);
});

test('failures are named under their cause, and closing spares the chats not yet reached', async () => {
  const chats = Array.from('ABCDE', (title) => ({ chatId: title, title }));
  const closed = new AbortController();
  const outcome = await forEachChat(
    chats,
    async ({ title }) => {
      if (title === 'D') return closed.abort();
      throw new FailureError({ kind: 'refused', cause: title === 'B' ? 'Locked.' : 'Busy.', remedy: 'Wait.' });
    },
    closed.signal,
  );
  expect(describeFailures(['delete', 'deleted'], outcome)).toEqual({
    text: "Couldn't delete “A”, “C”. Busy.\nCouldn't delete “B”. Locked.",
    remedy: 'The other chat was deleted.',
  });
});

test("a chat that is open has its header's title, and any other has Hermes's", () => {
  const common = { sessionId: 's', folder: null, activeAt: 1 };
  const stored: StoredChat = {
    ...common,
    tipId: 's',
    title: 'Listed',
    isTitled: true,
    source: 'acp',
    canContinue: true,
  };
  const mark: ChatMark = { ...common, chatId: 'c', title: 'Header', state: null, isArchived: false };
  const titles = [true, false].map(
    (isWatched) => asRows([stored], { marks: [{ ...mark, isWatched }], pinned: [] })[0]?.title,
  );
  expect(titles).toEqual(['Header', 'Listed']);
});
