import { toolCalls, type Turn } from '#shared/transcript/model';
import { isOpen } from '#shared/transcript/reducer';
import type { Timeline } from './timeline/timeline';

/**
 * Hermes adds guidance to the next tool result, drops it if there is none, and does not say which it did. Nor does
 * the database always: 0.18 stores a result before it adds the guidance.
 */
export class Guidance {
  /** For each piece of guidance in the running turn, whether it was given while a tool ran. */
  #caught: Promise<boolean>[] = [];

  constructor(private readonly timeline: Timeline) {}

  /** To be called as it is sent. `isCallHeld` is whether a call is known to wait until Hermes has it. */
  add(text: string, isCallHeld = false): void {
    const running = (): string[] =>
      (this.timeline.open ? toolCalls(this.timeline.open) : []).flatMap(({ status, kind }) =>
        isOpen(status) ? [kind] : [],
      );
    this.timeline.apply({ type: 'guidance', text }, Date.now());
    // The wire closes commands. Whether another call is over, only the database tells.
    const isCaught =
      isCallHeld || running().includes('execute')
        ? Promise.resolve(true)
        : this.timeline.refresh().then(() => running().length > 0);
    this.#caught.push(isCaught);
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

  #notPickedUp(wasStopped: boolean, caught: boolean[]): string[] {
    const parts = this.timeline.open?.parts ?? [];
    let stored = this.timeline.storedSinceOpen().flatMap(guidanceIn).join('\n');
    let count = 0;
    return parts.flatMap((part, index) => {
      if (part.type !== 'guidance') return [];
      const wasCaught = caught[count++];
      if (stored.includes(part.text)) {
        // Stored once, the same words vouch for one piece of guidance only.
        stored = stored.replace(part.text, '');
        return [];
      }
      const later = parts.slice(index + 1);
      const wasPickedUp = wasStopped
        ? later.some((next) => next.type === 'tool' && next.status === 'done')
        : wasCaught || later.some(({ type }) => type === 'tool');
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
