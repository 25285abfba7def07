import { planRevert } from '#main/changes/revert';
import type { Repository } from '#main/changes/repository';
import type { Range } from '#main/changes/snapshot';
import type { SetRecord } from '#main/store/change-records';
import { type ChangeList, type FileContents, type ListedFile, WHOLE_CHAT } from '#shared/changes';
import { FailureError } from '#shared/failure';
import type { ChatContext } from '../context';
import { type ChangeLog, rangeOf } from './change-log';
import type { Recorder } from './recorder';
import { type Mark, marksIn, undoneParts } from './undone-parts';

/** The lists of this many sets are held for a chat. */
const HELD_LISTS = 8;

export interface Listing {
  setId: string;
  repository: Repository;
  range: Range;
  files: Omit<ListedFile, keyof Mark>[];
}

interface Parts {
  context: Pick<ChatContext, 'snapshots'>;
  chatId: string;
  log: ChangeLog;
  recorder: Pick<Recorder, 'update'>;
  signal: AbortSignal;
}

/** Reads a chat's changes: of one set, or of all of them together. */
export class Lists {
  /** Least recently listed first. */
  readonly #held = new Map<string, Listing>();

  constructor(private readonly parts: Parts) {}

  async list(setId: string): Promise<ChangeList> {
    const { log, recorder } = this.parts;
    const { openSet } = log;
    if (openSet && (setId === WHOLE_CHAT || setId === openSet.id)) await recorder.update(openSet.id);
    const listing = await this.fresh(setId);
    const markOf = marksIn(undoneParts(log.undos), setId);
    const files = listing?.files.map((file) => ({ ...file, ...markOf(file) })) ?? [];
    return { folder: listing?.repository.folder ?? log.set(setId)?.folder ?? '', files };
  }

  async read(setId: string, key: string): Promise<FileContents> {
    const listing = await this.shown(setId);
    const file = listing?.files.find((each) => each.key === key);
    if (listing && file) return listing.repository.read(file, this.parts.signal);
    const cause = 'That file is no longer among these changes.';
    throw new FailureError({ kind: 'not-found', cause, remedy: 'Open the changes again.' });
  }

  /** As it was last listed, which is what the indexes of a file's edits refer to. */
  async shown(setId: string): Promise<Listing | null> {
    return this.#held.get(setId) ?? this.fresh(setId);
  }

  /** Null where there are no snapshots to compare. */
  async fresh(setId: string): Promise<Listing | null> {
    const { context, chatId, log, signal } = this.parts;
    const set = setId === WHOLE_CHAT ? log.sets.findLast(rangeOf) : log.set(setId);
    const own = set && rangeOf(set);
    if (!own) return null;
    const repository = await context.snapshots.open(set.folder, signal);
    const range = setId === WHOLE_CHAT ? await this.#netRange(repository, log.sets) : own;
    const held = this.#held.get(setId);
    const isSame = held?.range.before === range.before && held.range.after === range.after;
    // No set keeps the snapshot that the whole chat is compared with.
    if (!isSame && setId === WHOLE_CHAT) await repository.keep(chatId, [range.before, range.after], signal);
    const listing = { setId, repository, range, files: isSame ? held.files : await repository.list(range, signal) };
    this.#held.delete(setId);
    this.#held.set(setId, listing);
    for (const old of [...this.#held.keys()].slice(0, -HELD_LISTS)) this.#held.delete(old);
    return listing;
  }

  /** What these sets together have changed, less what has been undone. */
  async netChange(sets: SetRecord[]): Promise<Listing['files']> {
    const { context, signal } = this.parts;
    const last = sets.findLast(rangeOf);
    if (!last) return [];
    const repository = await context.snapshots.open(last.folder, signal);
    return repository.list(await this.#netRange(repository, sets), signal);
  }

  /**
   * From the newest snapshot with the sets taken back, to that snapshot. So the user's own edits between turns are on
   * both sides, and do not show. An undo made in the whole chat's list stays in it, marked, so that it can be redone.
   */
  async #netRange(repository: Repository, sets: SetRecord[]): Promise<Range> {
    const { log, signal } = this.parts;
    const isHere = ({ folder }: { folder: string }): boolean => folder === repository.folder;
    const moments = [
      ...log.sets.filter(isHere).flatMap(({ after }) => after ?? []),
      ...log.undos
        .filter((undo) => isHere(undo) && undo.isFinished && undo.parts.some(({ setId }) => setId !== WHOLE_CHAT))
        .map(({ at, range, finishedAs }) => ({ at, snapshot: finishedAs ?? range.after })),
    ];
    const after = moments.reduce((newest, each) => (each.at >= newest.at ? each : newest)).snapshot;
    const ranges = sets.filter(isHere).flatMap((set) => rangeOf(set) ?? []);
    const steps = ranges.toReversed().map((range) => ({ range }));
    return { before: (await planRevert(repository, after, steps, 'overwrite', signal)).target, after };
  }
}
