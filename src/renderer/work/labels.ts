import { counted } from '#shared/counted';
import { type BackgroundProcess, isRunning, type Subagent, type Work, type WorkState } from '#shared/work';

const STATE_LABELS: Record<WorkState, string> = {
  running: 'Running',
  done: 'Done',
  failed: 'Failed',
  stopped: 'Ended early',
  unknown: 'No result reported',
};

export function processLabel({ state, exitCode }: BackgroundProcess): string {
  return state === 'failed' && exitCode !== null ? `Failed, exit ${exitCode}` : STATE_LABELS[state];
}

function unlessNone(count: number, one: string, many: string): string[] {
  return count === 0 ? [] : [counted(count, one, many)];
}

/** `2 subagents · 1 process · 1 process has ended` */
export function summarize({ subagents, processes }: Pick<Work, 'subagents' | 'processes'>): string {
  const running = processes.filter(isRunning).length;
  return [
    ...unlessNone(subagents.length, 'subagent', 'subagents'),
    ...unlessNone(running, 'process', 'processes'),
    ...unlessNone(processes.length - running, 'process has ended', 'processes have ended'),
  ].join(' · ');
}

/** By a report's first line, which is all that Hermes words the same on every release. */
const HEADLINES: [RegExp, string][] = [
  [/^\[ASYNC DELEGATION /, 'Subagents reported back'],
  [/^\[IMPORTANT: Background process \S+ matched /, 'A background process printed what Hermes was watching for'],
  [/^\[IMPORTANT: Background process /, 'A background process ended'],
];

export function headlineOf(report: string): string {
  return HEADLINES.find(([start]) => start.test(report))?.[1] ?? 'A note from Hermes to the model';
}

export function firstLine(text: string): string {
  return /\S.*/.exec(text)?.[0] ?? '';
}

export function newsOf({ state, news }: Subagent, isWaiting = false): string {
  if (isWaiting) return 'Waiting for you';
  const line = firstLine(news);
  if (line === '' || state === 'stopped') return STATE_LABELS[state];
  return state === 'failed' ? `${STATE_LABELS.failed}: ${line}` : line;
}
