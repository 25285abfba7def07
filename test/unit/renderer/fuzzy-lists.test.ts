import { expect, test } from 'vitest';
import { rankEntries } from '#renderer/commands/entries';
import { pathOptions, searchFor } from '#renderer/composer/path-options';
import { composed } from '#shared/fuzzy';

const ranked = (query: string, ...entries: (string | { label: string; alsoCalled?: string; fullName?: string })[]) =>
  rankEntries(
    entries.map((entry, id) => ({
      id: `${id}`,
      go: () => {},
      ...(typeof entry === 'string' ? { label: entry } : entry),
    })),
    query,
  );
const labels = (...args: Parameters<typeof ranked>) => ranked(...args).map(({ label }) => label);
const marked = (text: string, marks: readonly number[]) => marks.map((mark) => composed(text)[mark]).join('');

test('a name in full comes first, then words, and scattered letters only where nothing is better', () => {
  expect(labels('logs', 'Choose the model for all things', 'Logs of May', 'Logs')).toEqual(['Logs', 'Logs of May']);
  expect(labels('SERVERS', 'Servers down', 'Servers…')[0]).toBe('Servers…');
  expect(labels('comp', 'This computer', 'Compact into a fresh chat')[0]).toBe('Compact into a fresh chat');
  expect(labels('stngs', 'New chat', 'Settings…')).toEqual(['Settings…']);
  expect(labels('plan trip', 'Trip plan', 'Trip')).toEqual(['Trip plan']);
  expect(labels('a:big', 'a:bigger', { label: 'Big one', fullName: 'a:big' })[0]).toBe('Big one');
  expect(labels(' ', 'b', 'a')).toEqual(['b', 'a']);
});

test('a list too long to show still has the current value', () => {
  const entries = Array.from({ length: 300 }, (_, id) => ({ id: `${id}`, label: 'm', isCurrent: id === 250, go() {} }));
  const shown = rankEntries(entries, '');
  expect([shown.length, shown.at(-1)!.id]).toEqual([81, '250']);
});

test('other words find an entry, behind one that has them in its name', () => {
  const beside = { label: 'Open beside', alsoCalled: 'split' };
  expect(labels('split', beside, 'Split the bill')).toEqual(['Split the bill', 'Open beside']);
  expect(labels('pdt', beside)).toEqual([]);
});

test.each([
  ['cafe', 'Le Café', 'Café'],
  ['café', 'Le Café'.normalize('NFD'), 'Café'],
  ['東計', '東京旅行の計画', '東計'],
  ['한글', '새 한글 문서'.normalize('NFD'), '한글'],
])('%s is found and marked in %s', (query, label, letters) => {
  expect(ranked(query, 'Other', label).map(({ marks }) => marked(label, marks))).toEqual([letters]);
});

const paths = (...args: Parameters<typeof pathOptions>) => pathOptions(...args).map(({ path }) => path);

test('a path typed in full comes first, then those that start so, then those found', () => {
  expect(paths('app.ts', ['App.ts', 'app.ts.bak', 'app.ts'], ['lib/app.ts', 'app.ts'])).toEqual([
    'app.ts',
    'App.ts',
    'app.ts.bak',
    'lib/app.ts',
  ]);
  expect(paths('inv', ['invoices/'], ['invoices/a.ts', 'invoices/deep/invoice.ts'])).toEqual([
    'invoices/',
    'invoices/deep/invoice.ts',
  ]);
  expect(paths('src/', ['src/a.ts'], ['lib/src/b.ts'])).toEqual(['src/a.ts']);
  expect(paths('src/', [], ['lib/src/'])).toEqual(['lib/src/']);
});

test('answers to an earlier word are kept only where they still fit', () => {
  expect(paths('note', ['node/', 'notes.txt'], ['a/nod.ts', 'a/my-notes.md'])).toEqual(['notes.txt', 'a/my-notes.md']);
});

test('a path outside the folder is only listed', () => {
  expect(['/etc/ho', '../x', '~/x', 'C:/x', '', './ab'].map(searchFor)).toEqual([null, null, null, null, null, 'ab']);
});
