import type { Prompt } from './transcript/model';

/** `unknown` is a subagent that no agent of ours runs, and whose rows have no end. */
export type WorkState = 'running' | 'done' | 'failed' | 'stopped' | 'unknown';

interface Job {
  id: string;
  state: WorkState;
  startedAt: number;
  endedAt: number | null;
}

/** Its id is that of its session, by which its transcript is watched. */
export interface Subagent extends Job {
  goal: string;
  /** What it is doing while it runs, and afterwards the start of its answer or of its error. */
  news: string;
}

export interface BackgroundProcess extends Job {
  command: string;
  exitCode: number | null;
}

/** What a chat's turns have started beside themselves, oldest first. */
export interface Work {
  subagents: Subagent[];
  /** Only those of the present agent: Hermes stores none. */
  processes: BackgroundProcess[];
  /** Without the extension this can be set though the lists show nothing running. */
  isRunning: boolean;
}

export const NO_WORK: Work = { subagents: [], processes: [], isRunning: false };

export interface WorkRef {
  kind: 'subagent' | 'process';
  id: string;
}

export function isRunning({ state }: Job): boolean {
  return state === 'running';
}

/** Whether the prompt has no words of the user's, and only tells the model of something, such as a subagent's result. */
export function isReport({ text, sentAs, attachments = [] }: Prompt): boolean {
  return text === '' && sentAs !== undefined && attachments.every(({ type }) => type === 'undo-note');
}
