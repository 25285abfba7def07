import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn } from '#shared/transcript/reducer';
import type { TurnReader } from './turn-reader';

/** A late replay starts within milliseconds of the answer and has no pauses. These leave room for a busy machine. */
const START_WITHIN_MS = 1000;
const QUIET_MS = 250;

/** The history that Hermes sends again when it loads a session. Nothing marks it as old, or marks its end. */
export class Replay {
  readonly #updates: SessionUpdate[] = [];

  get isEmpty(): boolean {
    return this.#updates.length === 0;
  }

  /** The updates since the last prompt. */
  get lastTurn(): SessionUpdate[] {
    return this.#updates.slice(
      this.#updates.findLastIndex(({ sessionUpdate }) => sessionUpdate === 'user_message_chunk') + 1,
    );
  }

  add(update: SessionUpdate): void {
    this.#updates.push(update);
  }

  /**
   * Waits out a replay that comes after the answer, as in 0.13 and 0.14. Silence counts only across a round trip,
   * because a stalled link is silent too.
   */
  async untilOver(roundTrip: () => Promise<void>): Promise<void> {
    for (let waited = 0; this.isEmpty && waited < START_WITHIN_MS; waited += QUIET_MS) await sleep(QUIET_MS);
    let seen;
    do {
      seen = this.#updates.length;
      await Promise.all([roundTrip(), sleep(QUIET_MS)]);
    } while (this.#updates.length > seen);
  }

  /** Wanted only where the database cannot be read. The ids are left for the caller to set. */
  turns(reader: TurnReader, now: number): Turn[] {
    const turns: Turn[] = [];
    const begin = (prompt: Turn['prompt']): Turn => ({
      id: '',
      prompt,
      parts: [],
      outcome: { type: 'running' },
      startedAt: now,
    });
    for (const update of this.#updates) {
      if (update.sessionUpdate === 'user_message_chunk') {
        reader.beginTurn();
        turns.push(begin({ text: update.content.type === 'text' ? update.content.text : '' }));
      }
      for (const event of reader.read(update)) turns.push(reduceTurn(turns.pop() ?? begin(null), event, now));
    }
    return turns.map((turn) => {
      const { parts, outcome } = reduceTurn(turn, { type: 'ended', outcome: { type: 'done' } }, now);
      return { ...turn, parts, outcome };
    });
  }
}
