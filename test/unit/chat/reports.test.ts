import { expect, test } from 'vitest';
import { initialState, step } from '#main/chat/machine';
import type { Command, Report } from '#main/chat/machine-terms';

const REPORT = { id: 'report', text: '', sentAs: '[ASYNC DELEGATION COMPLETE]' };
const typed = (id: string) => ({ id, text: id });

/** Each unsent message with its state, after these inputs to a chat that was relaunched with this outbox. */
function outboxAfter(unsent: Parameters<typeof initialState>[0], ...inputs: (Command | Report)[]) {
  const { outbox } = inputs.reduce(
    (state, input) => step(state, input, { now: 0, mayStart: true })[0],
    initialState(unsent),
  );
  return outbox.map(({ message, state }) => `${message.id} ${state}`);
}

test('a start that fails gives the typed message back, and holds the report until the next one', () => {
  const failure = { kind: 'agent-died', cause: 'Gone.', remedy: '' } as const;
  const failed: Report[] = [
    { type: 'submitted', message: typed('a') },
    { type: 'start-failed', failure },
  ];
  expect(outboxAfter([REPORT], ...failed)).toEqual(['report held', 'a returned']);
  expect(outboxAfter([REPORT], ...failed, { type: 'submitted', message: typed('b') })).toContain('report waiting');
});

test('a queued message moves past a report, which the queue does not show', () => {
  const moved = outboxAfter([typed('a'), REPORT, typed('b')], { type: 'moved', messageId: 'b', by: -1 });
  expect(moved).toEqual(['b held', 'report held', 'a held']);
});
