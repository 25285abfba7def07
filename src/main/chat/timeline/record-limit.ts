import type { TurnRecord } from '#main/store/turn-records';
import type { Turn } from '#shared/transcript/model';
import type { Records } from './records';
import { PAGE_MESSAGES } from './stored-turns';

/** How many more records are held than stored turns, to cover those that have no rows. Each earlier page adds as many. */
const SPARE_RECORDS = 40;

/**
 * Decides how far back a chat's records are read. One record can hold megabytes of tool results, so the spare ones are
 * left unread once a page's worth of parts is held and the records reach back as far as the rows do.
 */
export class RecordLimit {
  #spare = SPARE_RECORDS;
  #parts = PAGE_MESSAGES;

  constructor(private readonly records: Records) {}

  /** Reads what is needed beside these stored turns. */
  load(stored: Turn[]): void {
    const { records } = this;
    const rowsFrom = stored[0]?.startedAt ?? Infinity;
    let parts = partsIn(records.all);
    while (records.hasEarlier && records.all.length < stored.length + this.#spare) {
      const { length, 0: oldest } = records.all;
      if (oldest && parts >= this.#parts && timeOf(oldest) <= rowsFrom) return;
      records.load(length + 1);
      parts += partsIn(records.all.slice(0, records.all.length - length));
    }
  }

  addPage(): void {
    this.#spare += SPARE_RECORDS;
    this.#parts = partsIn(this.records.all) + PAGE_MESSAGES;
  }

  double(): void {
    this.#spare *= 2;
    this.#parts *= 2;
  }

  /** Lets go of all but the latest page. */
  trim(stored: Turn[]): void {
    [this.#spare, this.#parts] = [SPARE_RECORDS, PAGE_MESSAGES];
    this.records.trim(stored.length + SPARE_RECORDS);
  }
}

function partsIn(records: TurnRecord[]): number {
  return records.reduce((sum, { turn }) => sum + turn.parts.length, 0);
}

/** By Hermes's clock, where the record has found its rows. */
function timeOf({ turn, state }: TurnRecord): number {
  return (state.type === 'settled' ? state.link.at : null) ?? turn.startedAt;
}
