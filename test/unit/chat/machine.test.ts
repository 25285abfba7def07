import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { initialState, step } from '#main/chat/machine';
import type { Command, Effect, Report } from '#main/chat/machine-terms';

type ChatEvent = Command | Report;

const failure = { kind: 'agent-died', cause: 'Gone.', remedy: '' } as const;
const START: ChatEvent[] = [{ type: 'wanted' }, { type: 'spawned', loadLosesData: false }, { type: 'ready' }];

const submit = (id: string): ChatEvent => ({ type: 'submitted', message: { id, text: id } });
const ended = (type: 'done' | 'stopped', more = {}): ChatEvent => ({
  type: 'turn-ended',
  end: { outcome: { type } },
  needsRestart: false,
  ...more,
});

function run(events: ChatEvent[], conditions = {}) {
  let state = initialState([]);
  const effects: Effect[] = [];
  for (const event of events) {
    const [next, ...more] = step(state, event, { now: 0, mayStart: true, ...conditions });
    state = next;
    effects.push(...more);
  }
  return {
    state,
    effects,
    prompted: effects.flatMap((effect) => (effect.type === 'prompt' ? [effect.message.id] : [])),
  };
}

test('Stop pauses the queue, and what is sent after it waits for the cancelled prompt to settle', () => {
  const stopping = [...START, submit('a'), submit('b'), { type: 'stop' } as const, submit('c')];
  expect(run(stopping).prompted).toEqual(['a']);
  const { prompted, state } = run([...stopping, ended('stopped')]);
  expect(prompted).toEqual(['a', 'c']);
  expect(state.outbox).toMatchObject([{ message: { id: 'b' }, state: 'held' }]);
});

test('a prompt that Hermes only queued goes once more to a new process, and no more than that', () => {
  const jam = [ended('done', { needsRestart: true, neverRan: { id: 'a', text: 'a' } }), ...START];
  expect(run([...START, submit('a'), ...jam, ...jam, ...jam]).prompted).toEqual(['a', 'a']);
});

test('reconnects come after 1, 2, 4, 8 and 16 s, and then the connection is lost', () => {
  const failedTry: ChatEvent[] = [{ type: 'reconnect' }, { type: 'start-failed', failure }];
  const { effects, state } = run([...START, { type: 'died', failure }, ...Array(5).fill(failedTry).flat()]);
  expect(effects.flatMap((effect) => (effect.type === 'wake' ? [effect.afterMs] : []))).toEqual([
    1000, 2000, 4000, 8000, 16_000,
  ]);
  expect(state.agent.type).toBe('lost');
});

test('a request expires by its timer, and not by a clock that has stepped on', () => {
  const options = [{ id: 'yes', label: 'Yes', allows: true, lasting: false }];
  const request = {
    id: 'r',
    callId: 'c',
    kind: 'command' as const,
    reason: '',
    subject: '',
    diffs: [],
    options,
    expiresAt: 5,
    expired: false,
  };
  const asked: ChatEvent[] = [...START, submit('a'), { type: 'asked', request }];
  const answer: ChatEvent = { type: 'answered', requestId: 'r', optionId: 'yes' };
  const [, sent] = step(run(asked).state, answer, { now: 120_000, mayStart: true });
  expect(sent).toMatchObject({ type: 'answer', optionId: 'yes', verdict: 'allowed' });
  expect(run(asked).effects.at(-1)).toMatchObject({ type: 'wake', afterMs: 5, input: { type: 'request-expired' } });
  const { effects } = run([...asked, { type: 'request-expired', requestId: 'r' }, answer]);
  expect(effects.at(-1)).toMatchObject({ type: 'answer', optionId: null, verdict: 'expired' });
});

test("what a subagent asks outlasts a Stop and the turn's end, even with a limit, but not its agent", () => {
  const about = { callId: 'c', kind: 'command' as const, reason: '', subject: '', diffs: [], options: [] };
  const request = { ...about, id: 'r', subagent: 'Tidy up', expiresAt: 5, expired: false };
  const question = { id: 'q', message: '', fields: [], subagent: 'Tidy up' };
  const asked: ChatEvent[] = [
    { type: 'asked', request },
    { type: 'questioned', question },
  ];
  const stop: ChatEvent = { type: 'stop' };
  for (const turn of [
    [...asked, ended('done')],
    [...asked, stop, ended('stopped')],
    [stop, ...asked, ended('stopped')],
  ]) {
    const events = [...START, submit('a'), ...turn];
    expect(run(events).state).toMatchObject({ requests: [request], questions: [question] });
    expect(run([...events, { type: 'died', failure }]).state).toMatchObject({ requests: [], questions: [] });
  }
});

test('whatever happens, a message is either still unsent or was prompted exactly once', async () => {
  const event = fc.constantFrom<ChatEvent | 'submit'>(
    ...START,
    'submit',
    ended('done'),
    ended('stopped', { needsRestart: true }),
    { type: 'died', failure },
    { type: 'start-failed', failure },
    { type: 'handed-over', writer: 'terminal' },
    ...(['stop', 'resumed', 'restart', 'retire', 'reconnect', 'start-cancelled', 'handed-back'] as const).map(
      (type) => ({ type }),
    ),
  );
  const property = fc.property(fc.array(event, { maxLength: 120, size: 'max' }), (drawn) => {
    const events = drawn.map((one, index) => (one === 'submit' ? submit(`m${index}`) : one));
    const { state, prompted } = run(events);
    const submitted = events.flatMap((one) => (one.type === 'submitted' ? [one.message.id] : []));
    expect([...prompted, ...state.outbox.map(({ message }) => message.id)].sort()).toEqual(submitted.sort());
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});
