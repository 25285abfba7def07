import { applyRange } from '#main/changes/apply';
import type { Repository } from '#main/changes/repository';
import { planRevert } from '#main/changes/revert';
import type { Range } from '#main/changes/snapshot';
import type { UndonePart, UndoRecord } from '#main/store/change-records';
import type { Conflict, ConflictChoice, UndoResult } from '#shared/changes';
import { messageOf, toFailure } from '#shared/failure';
import type { ChatContext } from '../context';
import type { ChangeLog } from './change-log';
import { isLinkFailure } from '../offline';

export type Choices = Map<string, ConflictChoice>;

interface Parts {
  context: Pick<ChatContext, 'log'>;
  chatId: string;
  log: ChangeLog;
  signal: AbortSignal;
}

export function withoutSkipped(parts: UndonePart[], skipped: string[]): UndonePart[] {
  const kept = new Set(skipped);
  return parts.filter(({ keys }) => !keys.some((key) => kept.has(key)));
}

/** Writes an undo or a redo to the folder. Its record is unfinished for as long as the folder may be half written. */
export class UndoWriter {
  constructor(private readonly parts: Parts) {}

  async write(repository: Repository, undo: UndoRecord): Promise<UndoResult> {
    const { chatId, log, signal } = this.parts;
    await repository.keep(chatId, [undo.range.before, undo.range.after], signal);
    log.beginUndo(undo);
    const { conflicts } = await applyRange(repository, undo.range, signal).catch(async (error: unknown) => {
      if (!signal.aborted && !isLinkFailure(toFailure(error))) await this.#rollBack(repository, undo);
      throw error;
    });
    if (conflicts.length > 0) {
      log.removeUndo(undo.id);
      return { type: 'conflicts', conflicts };
    }
    log.changeUndo(undo.id, { isFinished: true });
    return done(undo.parts);
  }

  /** For one that was cut short. A file that the user skips is then no part of it. */
  async finish(repository: Repository, undo: UndoRecord, choices: Choices): Promise<UndoResult> {
    const { chatId, log, signal } = this.parts;
    const { conflicts, skipped } = await this.#complete(repository, undo.range, choices);
    if (conflicts.length > 0) return { type: 'conflicts', conflicts };
    const { before } = undo.range;
    const entries = await repository.entries(before, skipped, signal);
    const unchanged = new Map(skipped.map((key, index) => [key, entries[index] ?? null]));
    const after = await repository.derive(undo.range.after, unchanged, signal);
    const finishedAs = await repository.take({}, signal);
    await repository.keep(chatId, [after, finishedAs], signal);
    const parts = withoutSkipped(undo.parts, skipped);
    log.changeUndo(undo.id, { isFinished: true, at: Date.now(), range: { before, after }, finishedAs, parts });
    return done(parts);
  }

  /** For one that was cut short. */
  async takeBack(repository: Repository, undo: UndoRecord, choices: Choices): Promise<UndoResult> {
    const { conflicts, skipped } = await this.#complete(repository, reversed(undo.range), choices);
    if (conflicts.length > 0) return { type: 'conflicts', conflicts };
    this.parts.log.removeUndo(undo.id);
    return done(withoutSkipped(undo.parts, skipped));
  }

  /** After a write has failed, as in a folder that is read-only. If this fails too, the undo stays unfinished. */
  async #rollBack(repository: Repository, { id, range }: UndoRecord): Promise<void> {
    const { context, log, signal } = this.parts;
    try {
      if ((await applyRange(repository, reversed(range), signal)).conflicts.length === 0) log.removeUndo(id);
    } catch (error) {
      context.log('app', `An undo that failed was not taken back: ${messageOf(error)}`);
    }
  }

  /** Takes a range that was partly written to its end, around what has been edited since. */
  async #complete(
    repository: Repository,
    range: Range,
    choices: Choices,
  ): Promise<{ conflicts: Conflict[]; skipped: string[] }> {
    const { chatId, signal } = this.parts;
    if ((await applyRange(repository, range, signal)).conflicts.length === 0) return { conflicts: [], skipped: [] };
    const current = await repository.take({}, signal);
    // No redo would bring back what is overwritten here.
    const skips = new Map([...choices].filter(([, choice]) => choice === 'skip'));
    const plan = await planRevert(repository, current, [{ range: reversed(range) }], skips, signal);
    await repository.keep(chatId, [current, plan.target], signal);
    const { conflicts } =
      plan.conflicts.length > 0 ? plan : await applyRange(repository, { before: current, after: plan.target }, signal);
    return { conflicts: conflicts.map((conflict) => ({ ...conflict, canOverwrite: false })), skipped: plan.skipped };
  }
}

function reversed({ before, after }: Range): Range {
  return { before: after, after: before };
}

function done(parts: UndonePart[]): UndoResult {
  return { type: 'done', files: new Set(parts.map(({ keys: [key] }) => key)).size };
}
