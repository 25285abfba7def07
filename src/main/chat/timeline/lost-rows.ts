import type { TurnRecord } from '#main/store/turn-records';
import type { Entry } from './merge';

/** The records whose rows have gone, with the time that those had. A rewind may be why. */
export class LostRows {
  #unmatched = new Map<string, number>();
  /** A retry stores the same prompt again, which the merge can take for the old row at a new time. */
  readonly #moved = new Map<string, number>();

  get times(): number[] {
    return [...this.#unmatched.values(), ...this.#moved.values()];
  }

  /** To be called before the records are told where their rows now are. */
  note(entries: Entry[]): void {
    this.#unmatched = new Map();
    for (const { turn, record, link } of entries) {
      const at = record?.state.type === 'settled' ? record.state.link.at : null;
      // Hermes itself rewinds a prompt that the provider's content policy refused, so a turn that failed always stays.
      if (at === null || at === link?.at || (!link && turn.outcome.type === 'failed')) continue;
      (link ? this.#moved : this.#unmatched).set(turn.id, at);
    }
  }

  recordsAt(times: number[], records: TurnRecord[]): TurnRecord[] {
    const ids = [...this.#unmatched, ...this.#moved].flatMap(([id, at]) => (times.includes(at) ? id : []));
    for (const id of ids) this.#moved.delete(id);
    return records.filter(({ turn }) => ids.includes(turn.id));
  }
}
