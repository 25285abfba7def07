import { expect, test } from 'vitest';
import { progressOf } from '#shared/plan';
import type { ChatFigures } from '#shared/sessions';
import type { Turn } from '#shared/transcript/model';
import { totalsOf, usageOf } from '../../../src/renderer/inspector/usage';

const dollars = (usd: number) => ({ usd, statuses: ['estimated' as const] });

const stored: Turn = {
  id: 'a',
  prompt: { text: 'Hi' },
  parts: [{ type: 'tool', id: '1', kind: 'read', title: 'a', status: 'done' }],
  outcome: { type: 'done' },
  startedAt: 0,
};

const watched: Turn = { ...stored, durationMs: 1, tokens: 100, cost: dollars(1) };

const counted: ChatFigures = { inputTokens: 50, cachedTokens: 400, outputTokens: 50, toolCalls: 9, cost: dollars(5) };

test('the totals of watched turns are those of their footers, whatever else Hermes counted', () => {
  expect(usageOf(totalsOf([watched, watched]), null, counted, false)).toMatchObject({
    toolCalls: 2,
    tokens: 200,
    cost: dollars(2),
  });
});

test('a running turn adds what Hermes has counted since it began', () => {
  const running = { toolCalls: 3, cost: dollars(0.5), tokensBefore: 470 };
  expect(usageOf(totalsOf([watched]), running, counted, false)).toMatchObject({
    toolCalls: 4,
    tokens: 130,
    cost: dollars(1.5),
  });
});

test("Hermes's counts stand in where a turn has no figures, or is not on show", () => {
  const whole = { tokens: 500, cost: dollars(5) };
  expect(usageOf(totalsOf([stored, watched]), null, counted, false)).toMatchObject({ ...whole, toolCalls: 2 });
  expect(usageOf(totalsOf([watched]), null, counted, true)).toMatchObject({ ...whole, toolCalls: 9 });
  const unpriced = { ...watched, cost: undefined };
  expect(usageOf(totalsOf([unpriced]), null, counted, false)).toMatchObject({ tokens: 100, cost: dollars(5) });
});

test('a cancelled step is neither current nor counted', () => {
  const cancelled = { text: 'No', status: 'cancelled' } as const;
  const done = { text: 'Done', status: 'completed' } as const;
  const next = { text: 'Next', status: 'pending' } as const;
  expect(progressOf([cancelled, done, next])).toEqual({ current: next, place: 2, total: 2 });
  expect(progressOf([done, cancelled])).toBeNull();
});
