import { afterEach, expect, test, vi } from 'vitest';
import type { Turn } from '#shared/transcript/model';
import { createChatStore } from '../../../src/renderer/chat/chat-store';
import { FileVersions } from '../../../src/renderer/files/file-versions';
import { targetOfHref, targetOfText } from '../../../src/renderer/files/targets';

afterEach(() => vi.useRealTimers());

test.each([
  ['/a/notes.txt:2', { path: '/a/notes.txt', line: 2 }],
  ['notes.txt:2:5', { path: 'notes.txt', line: 2 }],
  ['Makefile:2', { path: 'Makefile', line: 2 }],
  ['a.ts#L2', { path: 'a.ts', line: 2 }],
  ['a.ts#L2C3-L5C1', { path: 'a.ts', line: 2, lastLine: 5 }],
  ['a.ts:2-5', { path: 'a.ts', line: 2, lastLine: 5 }],
  ['a.ts:0', { path: 'a.ts' }],
  ['guide.md#install', { path: 'guide.md' }],
  ['C#/Program.cs', { path: 'C#/Program.cs' }],
  ['a.png?raw=true', { path: 'a.png' }],
  ['my%20caf%C3%A9+100%.txt', { path: 'my café+100%.txt' }],
  ['a%3A2', { path: 'a:2' }],
  ['file:///a/b%20c.txt#L3', { path: '/a/b c.txt', line: 3 }],
  ['file://localhost/a.txt', { path: '/a.txt' }],
  ['file:///C:/x/y.txt:3', { path: 'C:/x/y.txt', line: 3 }],
  ['C:%5Cx%5Cy.txt:3', { path: 'C:\\x\\y.txt', line: 3 }],
  ['sandbox:/tmp/a.csv', { path: '/tmp/a.csv' }],
  ['MEDIA:/tmp/a.png', { path: '/tmp/a.png' }],
  ['~/x/y.md', { path: '~/x/y.md' }],
])('the address %s names a file', (href, target) => expect(targetOfHref(href)).toEqual(target));

test.each(['', '#top', 'javascript:alert(1)', 'tel:5550100', 'data:text/html,a', '//a/b.png', 'file://a/b', 'a%00b'])(
  'the address %j names none',
  (href) => expect(targetOfHref(href)).toBeNull(),
);

test('a path in words is taken as it stands', () => {
  expect(targetOfText('C:\\x\\50%25.txt:3')).toEqual({ path: 'C:\\x\\50%25.txt', line: 3 });
  expect(targetOfText('src/a.ts:10:4')).toEqual({ path: 'src/a.ts', line: 10 });
  expect([targetOfText('https://example.com/a.ts'), targetOfText('a\nb'), targetOfText(':2')]).toEqual([
    null,
    null,
    null,
  ]);
});

test('paths are asked about in one batch, again after a step, and never for a chunk of text', async () => {
  vi.useFakeTimers();
  const chat = createChatStore('chat', null);
  const turn: Turn = { id: 't', prompt: null, parts: [], outcome: { type: 'running' }, startedAt: 0 };
  const say = (text: string) => chat.setState({ open: { ...turn, parts: [{ type: 'text', text }] } });
  say('A');
  const files = new Set(['a']);
  const ask = vi.fn(async (_folder: string | null, paths: string[]) =>
    paths.map((path) => (files.has(path) ? '1' : null)),
  );
  const versions = new FileVersions(chat, ask);
  const watch = (path: string) => versions.watch('/', path, () => undefined);
  watch('half-writ')();
  const stop = watch('a');
  watch('b');
  await vi.runAllTimersAsync();
  expect([versions.get('/', 'a'), versions.get('/', 'b')]).toEqual(['1', null]);

  say('A longer reply');
  stop();
  watch('a');
  await vi.runAllTimersAsync();
  expect(ask.mock.calls).toEqual([['/', ['a', 'b']]]);

  files.add('b');
  chat.setState({ open: { ...turn, parts: [{ type: 'tool', id: 'c', kind: 'edit', title: 'b', status: 'done' }] } });
  await vi.runAllTimersAsync();
  expect(versions.get('/', 'b')).toBe('1');

  ask.mockRejectedValueOnce(new Error('No link'));
  chat.setState({ open: null, turns: [turn] });
  await vi.runAllTimersAsync();
  expect([ask.mock.calls.length, versions.get('/', 'b')]).toEqual([3, '1']);
});
