import { expect, test } from 'vitest';
import type { Turn } from '#shared/transcript/model';
import { NO_WORK, type Subagent } from '#shared/work';
import { subagentsOf } from '../../../src/renderer/work/delegations';

function turnAt(startedAt: number, args: unknown): Turn {
  const call = { id: 'call', kind: 'execute', title: '', status: 'done', name: 'delegate_task' } as const;
  const parts = [{ type: 'tool', ...call, args: typeof args === 'string' ? args : JSON.stringify(args) } as const];
  return { id: `turn-${startedAt}`, prompt: null, parts, outcome: { type: 'done' }, startedAt };
}

/** When the subagents began that are drawn under each turn's call. */
function placed(turns: Turn[], started: [at: number, goal: string][], open: Turn | null = null) {
  const subagents = started.map(([startedAt, goal]): Subagent => {
    return { id: String(startedAt), goal, state: 'done', news: '', startedAt, endedAt: null };
  });
  const view = { turns, open, work: { ...NO_WORK, subagents } };
  return [...turns, ...(open ? [open] : [])].map(({ id }) =>
    subagentsOf(view, id, 'call').map((each) => each.startedAt),
  );
}

const SURVEY = { goal: 'Survey' };

test('subagents stand in the order of their tasks, however the model wrote those', () => {
  const tasks = [{ goal: ' North\n' }, { goal: 'South' }, { goal: 'South' }];
  const started: [number, string][] = [
    [11, 'South'],
    [12, ' North\n'],
    [13, 'South'],
  ];
  expect(placed([turnAt(10, { tasks })], started)).toEqual([[12, 11, 13]]);
  expect(placed([turnAt(10, { tasks: JSON.stringify(tasks) })], started)).toEqual([[12, 11, 13]]);
  expect(placed([turnAt(10, '{"tasks": [{"go'), turnAt(10.5, { tasks: [null, 3] })], started)).toEqual([[], []]);
});

test('a goal that is given again keeps each subagent with its own turn, also when a turn between was rewound', () => {
  const started: [number, string][] = [
    [11, 'Survey'],
    [21, 'Survey'],
    [31, 'Survey'],
  ];
  expect(placed([turnAt(10, SURVEY), turnAt(30, SURVEY)], started)).toEqual([[11], [31]]);
  expect(placed([turnAt(10, SURVEY)], started.slice(0, 2), turnAt(30, SURVEY))).toEqual([[11], []]);
});

test("a server whose clock is behind does not lose a turn's subagents", () => {
  const started: [number, string][] = [
    [1, 'Survey'],
    [2, 'Survey'],
  ];
  expect(placed([turnAt(10, SURVEY), turnAt(11, SURVEY)], started)).toEqual([[1], [2]]);
});
