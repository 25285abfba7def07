import { isPlanCall, planInResult } from '#main/hermes/plan';
import { messageOf } from '#shared/failure';
import type { PlanStep } from '#shared/plan';
import { type ResultRef, type ToolCall, toolCalls } from '#shared/transcript/model';
import type { ChatContext } from './context';
import type { Timeline } from './timeline/timeline';

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'log'>;
  timeline: Pick<Timeline, 'shown' | 'status' | 'idle'>;
  signal: AbortSignal;
  onPlan: (plan: PlanStep[]) => void;
}

/**
 * An agent tells of a plan only when the model writes it. This reads it from the transcript's last such call, for a chat
 * that no agent has loaded, one that another program writes, and one whose turns were taken back.
 */
export class StoredPlan {
  #hadCall = false;
  #lastRead: ResultRef['row'] | null = null;

  constructor(private readonly parts: Parts) {}

  /** The timeline reports a database that cannot be read, so what fails here is only logged. */
  async refresh(): Promise<void> {
    const { context, timeline, signal } = this.parts;
    try {
      // The names of stored calls come after their turns.
      await timeline.idle();
      await this.#read();
    } catch (error) {
      if (!signal.aborted) context.log('app', `Reading a chat's plan: ${messageOf(error)}`);
    }
  }

  async #read(): Promise<void> {
    const { context, timeline, signal, onPlan } = this.parts;
    const call = this.#lastCall();
    if (!call && this.#hadCall && !timeline.status.hasEarlier) onPlan([]);
    this.#hadCall = call !== undefined;
    const ref = call?.result;
    if (!ref) this.#lastRead = null;
    if (!ref || ref.row === this.#lastRead) return;
    const result = await (await context.hermes.history()).result(ref, signal);
    // The agent has told of a newer plan if the model has written one since.
    if (result === 'rewritten' || this.#lastCall()?.result?.row !== ref.row) return;
    this.#lastRead = ref.row;
    const plan = planInResult(result.output);
    if (plan) onPlan(plan);
  }

  #lastCall(): ToolCall | undefined {
    return this.parts.timeline.shown
      .flatMap(toolCalls)
      .findLast((call) => isPlanCall(call) && call.status !== 'failed');
  }
}
