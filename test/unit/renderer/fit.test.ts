import { expect, test } from 'vitest';
import { type Asked, firstShown, fitPanes } from '#renderer/shell/fit';

const open = { sessions: true, inspector: true };

test.each<[number, number, Asked, string]>([
  [1400, 1, 'sessions', 'sessions 1 inspector'],
  [982, 1, 'sessions', 'sessions 1 inspector'],
  [981, 1, 'sessions', 'sessions 1'],
  [981, 1, 'inspector', '1 inspector'],
  [1100, 1, 'code', '1 inspector'],
  [1122, 1, 'code', 'sessions 1 inspector'],
  [750, 1, 'inspector', 'sessions 1'],
  [721, 1, 'sessions', 'sessions 1'],
  [720, 1, 'sessions', '1'],
  [420, 1, 'sessions', '1'],
  [1400, 2, 'sessions', 'sessions 2'],
  [1400, 2, 'code', '2 inspector'],
  [1041, 2, 'sessions', '2'],
  [1400, 3, 'sessions', 'sessions 2'],
  [1562, 3, 'sessions', '3'],
])('%i px with %i chats, %s asked for last, shows: %s', (width, chats, lastAsked, shown) => {
  const fit = fitPanes({ width, chats, open, lastAsked });
  expect([fit.sessions && 'sessions', fit.chats, fit.inspector && 'inspector'].filter(Boolean).join(' ')).toBe(shown);
});

test('a closed pane leaves its room to the other', () => {
  const wanted = { width: 900, chats: 1, open: { sessions: false, inspector: true }, lastAsked: 'sessions' } as const;
  expect(fitPanes(wanted)).toEqual({ chats: 1, sessions: false, inspector: true });
});

test.each([
  { before: 0, focused: 1, shown: 2, count: 4, first: 0 },
  { before: 0, focused: 2, shown: 2, count: 4, first: 1 },
  { before: 2, focused: 0, shown: 2, count: 4, first: 0 },
  { before: 2, focused: 2, shown: 2, count: 3, first: 1 },
])('the panes in view move only to keep the focused one: %o', ({ before, focused, shown, count, first }) => {
  expect(firstShown(before, focused, shown, count)).toBe(first);
});
