import type { Range } from '#main/changes/snapshot';
import type { ChangeRecords, SetRecord, UndoRecord } from '#main/store/change-records';
import { messageOf } from '#shared/failure';
import type { Log } from '#shared/log';

/** Null for a set that lacks a snapshot. */
export function rangeOf({ before, after }: SetRecord): Range | null {
  return before === null || after === null ? null : { before, after: after.snapshot };
}

/** One chat's sets and undos, oldest first, in memory and in the store. A store that fails never fails a turn. */
export class ChangeLog {
  sets: SetRecord[];
  undos: UndoRecord[];
  /** Grows whenever a list of changes may have changed. */
  revision = 0;

  constructor(
    private readonly records: ChangeRecords,
    private readonly parts: { log: Log; signal: AbortSignal; onChange: () => void },
  ) {
    this.sets = records.sets();
    this.undos = records.undos();
  }

  get openSet(): SetRecord | undefined {
    return this.sets.findLast(({ isOpen }) => isOpen);
  }

  get unfinished(): UndoRecord | undefined {
    return this.undos.find(({ isFinished }) => !isFinished);
  }

  set(id: string): SetRecord | undefined {
    return this.sets.findLast((set) => set.id === id);
  }

  addSet(set: SetRecord): void {
    this.sets = [...this.sets, set];
    this.revision++;
    this.#write(() => this.records.saveSet(set));
  }

  changeSet(id: string, change: Partial<SetRecord>): void {
    const old = this.set(id);
    if (!old) return;
    const set = { ...old, ...change };
    this.sets = this.sets.map((each) => (each === old ? set : each));
    if (set.isOpen !== old.isOpen || set.before !== old.before) this.revision++;
    this.#write(() => this.records.saveSet(set));
  }

  removeSet(id: string): void {
    this.sets = this.sets.filter((set) => set.id !== id);
    this.revision++;
    this.#write(() => this.records.remove('change_sets', id));
  }

  /** An open set has grown. */
  touch(): void {
    this.revision++;
    this.parts.onChange();
  }

  /** Throws if it is not on the disk, in which case no file may be written. */
  beginUndo(undo: UndoRecord): void {
    this.records.saveUndo(undo);
    this.undos = [...this.undos, undo];
  }

  changeUndo(id: string, change: Partial<UndoRecord>): void {
    const old = this.undos.find((undo) => undo.id === id);
    if (!old) return;
    const undo = { ...old, ...change };
    this.undos = this.undos.map((each) => (each === old ? undo : each));
    if (undo.isFinished !== old.isFinished) this.revision++;
    this.#write(() => this.records.saveUndo(undo));
  }

  removeUndo(id: string): void {
    this.undos = this.undos.filter((undo) => undo.id !== id);
    this.#write(() => this.records.remove('undos', id));
  }

  /** The turn has left the transcript, and the model has forgotten it and what its prompt told. */
  noteRewound(turnId: string): void {
    for (const set of this.sets) if (set.turnId === turnId) this.changeSet(set.id, { isRewound: true });
    for (const undo of this.undos) if (undo.toldIn === turnId) this.changeUndo(undo.id, { toldIn: null });
  }

  #write(work: () => void): void {
    const { log, signal, onChange } = this.parts;
    // The chat may have been deleted.
    if (signal.aborted) return;
    onChange();
    try {
      work();
    } catch (error) {
      log('app', `A record of changes was not saved: ${messageOf(error)}`);
    }
  }
}
