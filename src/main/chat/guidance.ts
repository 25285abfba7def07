import { toolCalls, type Turn } from '#shared/transcript/model';
import { isOpen } from '#shared/transcript/reducer';
import type { Timeline } from './timeline/timeline';

/**
 * Hermes adds guidance to the next tool result, drops it if there is none, and does not say which it did. Nor does
 * the database always: 0.18 stores a result before it adds the guidance.
 */
export class Guidance {
  /** What was said while a tool ran. */
  #caught: Promise<string | null>[] = [];

  constructor(private readonly timeline: Timeline) {}

  /** To be called as it is sent. */
  add(text: string): void {
    const running = (): string[] =>
      (this.timeline.open ? toolCalls(this.timeline.open) : []).flatMap(({ status, kind }) =>
        isOpen(status) ? [kind] : [],
      );
    this.timeline.apply({ type: 'guidance', text }, Date.now());
    // The wire closes commands. Whether another call is over, only the database tells.
    const isCaught = running().includes('execute')
      ? Promise.resolve(true)
      : this.timeline.refresh().then(() => running().length > 0);
    this.#caught.push(isCaught.then((caught) => (caught ? text : null)));
  }

  /** What the model never saw, of the turn that is ending. */
  async unheard(wasStopped: boolean): Promise<string[]> {
    const given = await Promise.all(this.#caught.splice(0));
    if (given.length === 0) return [];
    await this.timeline.refresh();
    return this.#notPickedUp(wasStopped, given);
  }

  /** The same for a turn whose agent is gone. */
  abandon(): string[] {
    this.#caught = [];
    return this.#notPickedUp(true, []);
  }

  #notPickedUp(wasStopped: boolean, given: (string | null)[]): string[] {
    const parts = this.timeline.open?.parts ?? [];
    const stored = this.timeline.storedSinceOpen().flatMap(guidanceIn);
    return parts.flatMap((part, index) => {
      if (part.type !== 'guidance' || stored.some((words) => words.includes(part.text))) return [];
      const later = parts.slice(index + 1);
      const wasPickedUp = wasStopped
        ? later.some((next) => next.type === 'tool' && next.status === 'done')
        : given.includes(part.text) || later.some(({ type }) => type === 'tool');
      return wasPickedUp ? [] : [part.text];
    });
  }
}

/** A steer that crossed the end of the turn ran as a prompt of its own. */
function guidanceIn({ prompt, parts }: Turn, index: number): string[] {
  return [
    ...(index > 0 && prompt ? [prompt.text] : []),
    ...parts.flatMap((part) => (part.type === 'guidance' ? [part.text] : [])),
  ];
}
