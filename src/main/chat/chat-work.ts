import { isDeepStrictEqual } from 'node:util';
import type { Message } from '#shared/chat';
import { FailureError, messageOf } from '#shared/failure';
import { toolCalls } from '#shared/transcript/model';
import { NO_WORK, type Subagent, type Work, type WorkRef } from '#shared/work';
import type { AgentWork, WorkOwner } from './agent-work';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';
import type { Timeline } from './timeline/timeline';

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'log'>;
  details: Pick<ChatDetails, 'entry'>;
  timeline: Pick<Timeline, 'shown'>;
  signal: AbortSignal;
  live: () => AgentWork | null;
  unsent: () => Message[];
  /** Puts the message into the outbox on disk. False if that failed, of which the user has been told. */
  queue: (message: Message) => boolean;
  redraw: () => void;
}

/** A chat's subagents and background processes: what its agent says of them now, and what Hermes has stored. */
export class ChatWork implements WorkOwner {
  #stored: Subagent[] = [];
  #sources: unknown[] = [];
  #view = NO_WORK;

  constructor(private readonly parts: Parts) {}

  /** Keeps its identity while nothing changes. */
  get view(): Work {
    const live = this.parts.live();
    const { subagents = NO_WORK.subagents, processes = NO_WORK.processes, isPolling, isRunning = false } = live ?? {};
    const sources = [this.#stored, subagents, processes, isPolling];
    if (sources.every((source, index) => source === this.#sources[index])) return this.#view;
    this.#sources = sources;
    const stored = this.#stored
      .filter(({ id }) => !subagents.some((subagent) => subagent.id === id))
      .map((each): Subagent => (live?.mayRun(each) ? { ...each, state: 'running' } : each));
    const view = { subagents: [...stored, ...subagents], processes, isRunning };
    if (!isDeepStrictEqual(view, this.#view)) this.#view = view;
    return this.#view;
  }

  onChange(): void {
    this.parts.redraw();
  }

  takeReport(reportId: string, text: string): boolean {
    const { details, timeline, unsent, queue } = this.parts;
    const id = `${details.entry.id}-${reportId}`;
    const isKnown = [...unsent(), ...timeline.shown].some((known) => known.id === id);
    return isKnown || queue({ id, text: '', sentAs: text });
  }

  async end(job: WorkRef): Promise<void> {
    await this.#live.end(job);
  }

  async outputOf(processId: string): Promise<string> {
    return this.#live.outputOf(processId);
  }

  /** The timeline reports a database that cannot be read, so what fails here is only logged. */
  async refresh(): Promise<void> {
    const { context, details, timeline, signal, redraw } = this.parts;
    const { id, sessionId, origin } = details.entry;
    const mayHaveAny = timeline.shown.some((turn) => toolCalls(turn).length > 0);
    if (sessionId === null || !mayHaveAny) return;
    try {
      const history = await context.hermes.history();
      // A chat that goes on in a copy shows the calls of its original.
      const stored = await history.subagents([sessionId, ...(origin ? [origin.sessionId] : [])], signal);
      if (isDeepStrictEqual(stored, this.#stored)) return;
      this.#stored = stored;
      redraw();
    } catch (error) {
      if (!signal.aborted) context.log('app', `Reading the subagents of chat ${id}: ${messageOf(error)}`);
    }
  }

  get #live(): AgentWork {
    const live = this.parts.live();
    if (live) return live;
    const cause = 'Hermes has stopped or restarted since it began this work.';
    throw new FailureError({ kind: 'refused', cause, remedy: 'Ask Hermes to start it again if you still need it.' });
  }
}
