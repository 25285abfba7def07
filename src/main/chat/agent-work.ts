import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Agent } from '#main/hermes/acp/agent';
import { isBackgroundWorkRunning } from '#main/hermes/background-work';
import type { Hermes } from '#main/hermes/hermes';
import { featureOffEvent, processEvent, reportEvent, subagentEvent } from '#main/hermes/work-events';
import { type BackgroundProcess, isRunning, type Subagent, type WorkRef, type WorkState } from '#shared/work';
import type { AgentMemory } from './agent-memory';

const BACKGROUND_CHECK_MS = 5000;

/** Hermes writes a report a moment after the work has ended, and the agent must be kept until then. */
const REPORT_LAG_MS = 3000;

const FEATURE_OF = { subagent: 'subagents', process: 'processes' } as const;

type Times = Pick<Subagent, 'startedAt' | 'endedAt'>;

export interface WorkOwner {
  onChange(): void;
  /** Gives whether the report is now on our disk, as it also is when it came before. */
  takeReport(id: string, text: string): boolean;
}

interface Parts {
  hermes: Hermes;
  agent: Agent;
  memory: AgentMemory;
  signal: AbortSignal;
  owner: WorkOwner;
  onEnded: () => void;
}

/** Follows the subagents and commands that one agent has left running: by the extension's word, or else by polling. */
export class AgentWork {
  subagents: Subagent[] = [];
  processes: BackgroundProcess[] = [];
  /** Whether work runs of which the extension tells nothing. */
  isPolling = false;
  readonly #since = Date.now();
  #lastReportWait: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {
    const { agent, signal } = parts;
    const on = <Event>(schema: z.ZodType<Event>, take: (event: Event) => void): void =>
      agent.extension.on(schema, take, signal);
    on(subagentEvent, (subagent) => {
      this.subagents = withChanged<Omit<Subagent, keyof Times>>(this.subagents, subagent);
      this.#changed();
    });
    on(processEvent, (process) => {
      this.processes = withChanged<Omit<BackgroundProcess, keyof Times>>(this.processes, process);
      this.#changed();
    });
    on(featureOffEvent, ({ feature }) => {
      if (this.isRunning) void this.#poll();
      this[feature] = [];
      this.#changed();
    });
    on(reportEvent, ({ id, text }) => {
      // Hermes offers it again if the acknowledgement is lost.
      if (parts.owner.takeReport(id, text))
        agent.extension.call('reports', 'report_taken', { id }, z.unknown()).catch(() => undefined);
    });
    signal.addEventListener('abort', () => clearTimeout(this.#lastReportWait));
  }

  get isRunning(): boolean {
    return this.isPolling || this.subagents.some(isRunning) || this.processes.some(isRunning);
  }

  /** Whether the model will hear of its work's end without being asked. */
  get isReported(): boolean {
    return this.parts.agent.extension.has('reports');
  }

  /** Whether a subagent that is known only from its rows may still run. One of an earlier agent ended with that. */
  mayRun({ startedAt, endedAt }: Subagent): boolean {
    return this.isPolling && endedAt === null && startedAt >= this.#since;
  }

  afterPrompt(): void {
    const { extension, turns } = this.parts.agent;
    if (!turns.startedBackgroundWork) return;
    // A subagent may say that it has begun only after its turn has ended.
    if (extension.has('subagents') && extension.has('processes')) this.#keepAgent();
    else void this.#poll();
  }

  async end({ kind, id }: WorkRef): Promise<void> {
    await this.parts.agent.extension.call(FEATURE_OF[kind], `end_${kind}`, { id }, z.unknown());
  }

  async outputOf(id: string): Promise<string> {
    const answer = z.object({ output: z.string() });
    return (await this.parts.agent.extension.call('processes', 'process_output', { id }, answer)).output;
  }

  #changed(): void {
    this.#keepAgent();
    this.parts.owner.onChange();
  }

  #keepAgent(): void {
    const { memory, onEnded } = this.parts;
    memory.backgroundWork = true;
    clearTimeout(this.#lastReportWait);
    if (this.isRunning) return;
    this.#lastReportWait = setTimeout(() => {
      memory.backgroundWork = false;
      onEnded();
    }, REPORT_LAG_MS);
  }

  /** Work that cannot be checked, as while the link is down, counts as running. */
  async #poll(): Promise<void> {
    if (this.isPolling) return;
    const { hermes, agent, signal } = this.parts;
    const check = (): Promise<boolean> =>
      sleep(BACKGROUND_CHECK_MS, undefined, { signal })
        .then(() => isBackgroundWorkRunning(hermes, agent.sessionId, signal))
        .catch(() => true);
    this.isPolling = true;
    this.#changed();
    while (this.isPolling && !signal.aborted) this.isPolling = (await check()) || agent.turns.isPrompted;
    if (!signal.aborted) this.#changed();
  }
}

/** Times are by our clock, since a server's may differ from the one that the window counts by. */
function withChanged<Job extends { id: string; state: WorkState }>(jobs: (Job & Times)[], job: Job): typeof jobs {
  const now = Date.now();
  const index = jobs.findIndex(({ id }) => id === job.id);
  const known = jobs[index];
  const endedAt = job.state === 'running' ? null : (known?.endedAt ?? now);
  const timed = { ...job, startedAt: known?.startedAt ?? now, endedAt };
  return known ? jobs.with(index, timed) : [...jobs, timed];
}
