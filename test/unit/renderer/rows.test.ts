import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepsFollowing } from '#renderer/transcript/following';
import { RowBuilder } from '#renderer/transcript/rows';
import { formatDuration } from '#renderer/ui/clock';
import type { ChatView } from '#shared/chat';
import { diffChat, patchChat } from '#shared/chat-patch';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn } from '#shared/transcript/reducer';

const OPEN: Turn = { id: 't', prompt: { text: 'Hi' }, parts: [], outcome: { type: 'running' }, startedAt: 0 };

const say = (turn: Turn, text: string) => reduceTurn(turn, { type: 'text', text }, 0);

test('a streamed chunk changes only the last row, so no settled row or block is drawn again', () => {
  const builder = new RowBuilder(true);
  const long = say(OPEN, 'A paragraph.\n\n'.repeat(100) + 'The last');
  const before = builder.rowsOf(long);
  const after = builder.rowsOf(say(long, ' word'));
  expect(before.length).toBeGreaterThan(10);
  expect(after.filter((row, index) => row !== before[index])).toEqual([after.at(-1)]);
});

test('any chunking of a reply reaches the window as the whole, and a patch holds only the new text', async () => {
  const property = fc.property(fc.array(fc.string({ unit: fc.constantFrom('a', ' ', '\n', '語') })), (chunks) => {
    let view = { turns: [], open: OPEN } as unknown as ChatView;
    let mirror = view;
    for (const chunk of chunks) {
      const next = { ...view, open: say(view.open!, chunk) };
      const patch = diffChat(view, next);
      expect(JSON.stringify(patch).length).toBeLessThan(100 + 2 * chunk.length);
      [view, mirror] = [next, patchChat(mirror, structuredClone(patch))];
    }
    expect(mirror.open).toEqual(say(OPEN, chunks.join('')));
  });
  await fc.assert(property, { seed: 3 });
});

test('growth never stops following, a move up does, and coming down to the end resumes it', () => {
  expect(keepsFollowing(true, 100, { top: 100, below: 500 })).toBe(true);
  expect(keepsFollowing(true, 100, { top: 90, below: 10 })).toBe(false);
  expect(keepsFollowing(false, 100, { top: 200, below: 20 })).toBe(true);
});

test('the stopwatch has tenths under a minute', () => {
  expect([4200, 59_970, 72_000].map(formatDuration)).toEqual(['4.2s', '1m 0s', '1m 12s']);
});
