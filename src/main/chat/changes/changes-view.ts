import { isDeepStrictEqual } from 'node:util';
import type { SetRecord, UndoRecord } from '#main/store/change-records';
import { type ChangeSet, type ChatChanges, NO_CHANGES } from '#shared/changes';
import type { ChangeLog } from './change-log';
import { howMuchIsUndone, undoneParts } from './undone-parts';

/** Makes what a window draws of a chat's changes. The whole, and each set, keep their identity while they stay the same. */
export class ChangesView {
  #view = NO_CHANGES;
  #sources: unknown[] = [];

  build(log: ChangeLog, now: Pick<ChatChanges, 'unavailable' | 'isHoldingPrompt' | 'undoing'>): ChatChanges {
    const { sets, undos, revision } = log;
    const sources = [sets, undos, revision, ...Object.values(now)];
    if (sources.every((source, index) => source === this.#sources[index])) return this.#view;
    this.#sources = sources;
    // An undo that is being written is unfinished too.
    const cutShort = now.undoing?.waitsFor.length === 0 ? undefined : log.unfinished;
    const unfinished = cutShort && { id: cutShort.id, action: cutShort.action, paths: pathsOf(cutShort) };
    this.#view = { ...now, revision, sets: this.#setsOf(sets, undos), unfinished: unfinished ?? null };
    return this.#view;
  }

  #setsOf(records: SetRecord[], undos: UndoRecord[]): ChangeSet[] {
    const parts = Map.groupBy(undoneParts(undos), ({ setId }) => setId);
    const known = new Map(this.#view.sets.map((set) => [set.id, set]));
    return records.map((record) => {
      const { before: _before, after: _after, ...shown } = record;
      const set = { ...shown, undone: howMuchIsUndone(parts.get(record.id) ?? [], record) };
      const old = known.get(set.id);
      return old && isDeepStrictEqual(old, set) ? old : set;
    });
  }
}

function pathsOf({ parts }: UndoRecord): string[] {
  return [...new Set(parts.map(({ path }) => path))];
}
