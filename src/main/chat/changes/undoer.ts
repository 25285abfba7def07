import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Repository } from '#main/changes/repository';
import { planRevert } from '#main/changes/revert';
import type { SetRecord, UndoRecord } from '#main/store/change-records';
import type { ChangeTarget, ChatChanges, UndoResult } from '#shared/changes';
import { FailureError } from '#shared/failure';
import type { ChatContext } from '../context';
import type { ChangeLog } from './change-log';
import type { Listing, Lists } from './lists';
import { type Plan, planRedo, planUndo } from './undo-plans';
import { type Choices, UndoWriter, withoutSkipped } from './undo-writer';
import { partsIn, undoneParts } from './undone-parts';

type Job = Pick<NonNullable<ChatChanges['undoing']>, 'action' | 'target'> & { folder: string };

interface Parts {
  context: Pick<ChatContext, 'serverId' | 'hermes' | 'snapshots' | 'folders' | 'log'>;
  chatId: string;
  title: () => string;
  log: ChangeLog;
  lists: Pick<Lists, 'shown' | 'fresh'>;
  /** Runs the work while no set of this chat is open, so that none takes the undo for a change of Hermes's. */
  betweenSets: (work: () => Promise<UndoResult>) => Promise<UndoResult>;
  signal: AbortSignal;
  onChange: () => void;
}

const NOTHING_TO_DO: UndoResult = { type: 'done', files: 0 };

/** Runs a chat's undos and redos, one at a time, each when no chat works in its folder. */
export class Undoer {
  status: ChatChanges['undoing'] = null;
  readonly #jobs = pLimit(1);
  readonly #writer: UndoWriter;
  #waits = new AbortController();

  constructor(private readonly parts: Parts) {
    this.#writer = new UndoWriter(parts);
  }

  async undo(target: ChangeTarget, choices: Choices): Promise<UndoResult> {
    const { lists, log } = this.parts;
    const shown = await lists.shown(target.setId);
    if (!shown) return NOTHING_TO_DO;
    const file = shown.files.find(({ key }) => key === target.file);
    if (target.version !== undefined && target.version !== file?.version) {
      const cause = 'That file has changed again, so nothing was undone.';
      throw new FailureError({ kind: 'refused', cause, remedy: 'Look at its changes once more.' });
    }
    return this.#revert({ action: 'undo', target, folder: shown.repository.folder }, choices, async (id) => {
      // A set that was open has grown since it was shown.
      const listing = target.edits ? shown : await lists.fresh(target.setId);
      const editCount = target.edits && (await this.#editCount(shown, file));
      return planUndo(id, listing ? [listing] : [], { ...target, editCount }, log.undos);
    });
  }

  /** `sets` gives them oldest first. It is asked again after the wait, since one may have been open. */
  async undoAll(sets: () => SetRecord[], choices: Choices): Promise<UndoResult> {
    const { lists, log } = this.parts;
    const folder = sets().at(-1)?.folder;
    if (folder === undefined) return NOTHING_TO_DO;
    return this.#revert({ action: 'undo', target: null, folder }, choices, async (id) => {
      const here = sets().filter((set) => set.folder === folder);
      const listings = await pLimit(4).map(here, (set) => lists.fresh(set.id));
      return planUndo(
        id,
        listings.filter((listing) => listing !== null),
        {},
        log.undos,
      );
    });
  }

  async redo(target: ChangeTarget, choices: Choices): Promise<UndoResult> {
    const { log, signal } = this.parts;
    const undoId = partsIn(undoneParts(log.undos), target).at(-1)?.undoId;
    const folder = log.undos.find(({ id }) => id === undoId)?.folder;
    if (folder === undefined) return NOTHING_TO_DO;
    const here = (): UndoRecord[] => log.undos.filter((undo) => undo.folder === folder);
    return this.#revert({ action: 'redo', target, folder }, choices, (_id, repository) =>
      planRedo(target, here(), async (range) =>
        (await repository.differences([range], signal)).flat().map(({ key }) => key),
      ),
    );
  }

  async recover(id: string, how: 'finish' | 'take-back', choices: Choices): Promise<UndoResult> {
    const { log } = this.parts;
    const undo = log.unfinished;
    if (undo?.id !== id) return NOTHING_TO_DO;
    return this.#whenFree({ action: undo.action, target: null, folder: undo.folder }, async (repository) => {
      if (log.unfinished?.id !== id) return NOTHING_TO_DO;
      return how === 'finish'
        ? this.#writer.finish(repository, undo, choices)
        : this.#writer.takeBack(repository, undo, choices);
    });
  }

  /** Resolves when all that has been asked for is over. */
  idle(): Promise<void> {
    return this.#jobs(() => undefined);
  }

  /** Ends the waits. What is being written goes on. */
  cancel(): void {
    this.#waits.abort();
    this.#waits = new AbortController();
  }

  /** Undefined where its edits are not the whole of a file's change. */
  async #editCount({ repository }: Listing, file?: Listing['files'][number]): Promise<number | undefined> {
    if (!file || file.renamedFrom || file.before?.mode !== file.after?.mode) return undefined;
    const contents = await repository.read(file, this.parts.signal);
    return contents.type === 'text' ? contents.edits.length : undefined;
  }

  #revert(
    job: Job,
    choices: Choices,
    makePlan: (id: string, repository: Repository) => Promise<Plan>,
  ): Promise<UndoResult> {
    const { context, log, signal } = this.parts;
    return this.#whenFree(job, async (repository) => {
      if (log.unfinished) {
        const cause = `An earlier ${log.unfinished.action} in this chat was cut short.`;
        throw new FailureError({ kind: 'refused', cause, remedy: 'Finish it or take it back first.' });
      }
      const id = randomUUID();
      const { steps, parts: all } = await makePlan(id, repository);
      if (steps.length === 0) return NOTHING_TO_DO;
      const current = await repository.take({}, signal);
      const { target, conflicts, skipped } = await planRevert(repository, current, steps, choices, signal);
      if (conflicts.length > 0) return { type: 'conflicts', conflicts };
      const parts = withoutSkipped(all, skipped);
      if (parts.length === 0 && target === current) return NOTHING_TO_DO;

      const { action, folder } = job;
      const range = { before: current, after: target };
      const about = { id, action, folder, profile: context.hermes.profile, at: Date.now() };
      return this.#writer.write(repository, { ...about, range, parts, isFinished: false, toldIn: null });
    });
  }

  #whenFree({ folder, ...job }: Job, work: (repository: Repository) => Promise<UndoResult>): Promise<UndoResult> {
    const { context, title, betweenSets, signal, onChange } = this.parts;
    const { folders, serverId, snapshots } = context;
    const waiting = AbortSignal.any([signal, this.#waits.signal]);
    return this.#jobs(async () => {
      try {
        for (;;) {
          if (waiting.aborted) return { type: 'cancelled' };
          const waitsFor = folders.around({ serverId, folder }).map((use) => use.title);
          this.status = { ...job, waitsFor };
          onChange();
          if (waitsFor.length === 0) break;
          await folders.nextChange(waiting).catch(() => undefined);
        }
        folders.set(this, { serverId, folder, title: title(), doing: 'undo' });
        return await betweenSets(async () => work(await snapshots.open(folder, signal)));
      } finally {
        this.status = null;
        folders.set(this, null);
        onChange();
      }
    });
  }
}
