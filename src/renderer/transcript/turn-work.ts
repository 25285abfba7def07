// Tells a turn's work, which folds, from its answer, and sums the work up.
import { type Part, type ToolCall, toolCalls, type ToolStatus, type Turn } from '#shared/transcript/model';

/** Where the shown work starts, as an index of the turn's parts, when none of it shows. */
export const FOLDED = Infinity;

const MIN_STEPS_TO_FOLD = 3;
const RECENT_LINES = 6;
const MAX_STEPS_A_LINE = 5;

/** Words between steps that are longer than this are more than a remark, and stay in view. */
const REMARK_CHARS = 500;

/** Models often write their answer, and only then tick off the plan or save a memory. */
const BOOKKEEPING = /^(?:todo|memory)/;

const TROUBLES: Partial<Record<ToolStatus, string>> = {
  failed: 'failed',
  denied: 'denied',
  expired: 'expired',
  'too-late': 'expired',
};

export interface Tally {
  steps: number;
  /** Each has a label such as `1 failed`. */
  troubles: { label: string; status: ToolStatus; callIds: string[] }[];
}

export interface WorkSummary extends Tally {
  /** Set while the turn runs. */
  since: number | null;
  durationMs: number | null;
  isOpen: boolean;
  /** The steps above those that show. */
  earlier: Tally;
}

export function canFold({ parts }: Turn): boolean {
  let steps = 0;
  return parts.some(({ type }) => type === 'tool' && ++steps >= MIN_STEPS_TO_FOLD);
}

/** Tells of a part whether it is work. What the user said, Hermes's notes and the answer are not. */
export function workOf({ parts, outcome }: Turn): (part: Part, index: number) => boolean {
  const isRunning = outcome.type === 'running';
  const lastStep = parts.findLastIndex(
    (part) => part.type === 'tool' && (isRunning || !BOOKKEEPING.test(part.name ?? '')),
  );
  // The last words of a turn that did not get to its end are a remark like the others.
  const answer = outcome.type === 'done' ? parts.findLastIndex(({ type }) => type === 'text') : -1;
  return (part, index) => {
    if (part.type !== 'text') return part.type === 'tool' || part.type === 'reasoning';
    return index < lastStep && part.text.length <= REMARK_CHARS && index !== answer;
  };
}

function isGlance(part: Part | undefined): boolean {
  return (
    part?.type === 'tool' &&
    (part.kind === 'read' || part.kind === 'search') &&
    (part.status === 'done' || part.status === 'running')
  );
}

/** Tells of a part, by its index, whether it joins the line before. Reads and searches do, unless one has an outcome to tell. */
export function lineSharingOf(parts: Part[]): (index: number) => boolean {
  let [runStart, runEnd] = [0, 0];
  return (index) => {
    if (!isGlance(parts[index])) return false;
    if (index < runStart || index >= runEnd) {
      [runStart, runEnd] = [index, index + 1];
      while (isGlance(parts[runStart - 1])) runStart--;
      while (isGlance(parts[runEnd])) runEnd++;
    }
    return (index - runStart) % MAX_STEPS_A_LINE !== 0;
  };
}

/** The first part of the work that shows while the reader does nothing: its last few lines, and at the end none. */
export function shownByDefault(turn: Turn): number {
  if (!canFold(turn)) return 0;
  if (turn.outcome.type !== 'running') return FOLDED;
  const { parts } = turn;
  const isWork = workOf(turn);
  const sharesLine = lineSharingOf(parts);
  let lines = 0;
  const from = parts.findLastIndex(
    (part, index) => isWork(part, index) && !sharesLine(index) && ++lines === RECENT_LINES,
  );
  return from > parts.findIndex(({ type }) => type === 'tool') ? from : 0;
}

export function tally(calls: ToolCall[]): Tally {
  const troubled = Map.groupBy(
    calls.filter(({ status }) => status !== 'done'),
    ({ status }) => TROUBLES[status],
  );
  return {
    steps: calls.length,
    troubles: [...troubled].flatMap(([word, [first, ...rest]]) =>
      word && first
        ? { label: `${rest.length + 1} ${word}`, status: first.status, callIds: [first, ...rest].map(({ id }) => id) }
        : [],
    ),
  };
}

export function summarizeWork(turn: Turn, from: number): WorkSummary {
  const { parts, outcome, startedAt, endedAt = startedAt } = turn;
  const calls = toolCalls(turn);
  // An early release stamps all the rows of a turn at its end, and then no step has a time either.
  const isTimed = calls.some(({ durationMs }) => durationMs !== undefined);
  return {
    ...tally(calls),
    since: outcome.type === 'running' ? startedAt : null,
    durationMs: turn.durationMs ?? (isTimed ? endedAt - startedAt : null),
    isOpen: from !== FOLDED,
    earlier: tally(from === FOLDED ? [] : parts.slice(0, from).filter((part) => part.type === 'tool')),
  };
}
