import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { Snapshot } from '#main/changes/snapshot';
import type { SetRecord } from '#main/store/change-records';
import type { Caveat } from '#shared/changes';
import type { Message } from '#shared/chat';
import { type Failure, FailureError, messageOf, toFailure } from '#shared/failure';
import { editsIn } from '#shared/transcript/edits';
import { toolCalls, type Turn } from '#shared/transcript/model';
import type { ChatContext } from '../context';
import { endsWithin } from '../ends-within';
import { isLinkFailure } from '../offline';
import type { Timeline } from '../timeline/timeline';
import type { Baseline } from './baselines';
import type { ChangeLog } from './change-log';
import { SWITCHED_OFF } from './chat-folder';
import { summarise } from './summary';

const TITLE_CHARS = 80;

const ROWS_WITHIN_MS = 2000;

const NEVER_TAKEN: Failure = {
  kind: 'cancelled',
  cause: 'Petasos was closed before the snapshot for this turn was ready, so it cannot be reviewed or undone.',
  remedy: 'Later turns are covered.',
};

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'snapshots' | 'settings' | 'log'>;
  chatId: string;
  log: ChangeLog;
  timeline: Pick<Timeline, 'shown' | 'idle'>;
  signal: AbortSignal;
}

/** Opens and closes a chat's sets of changes, one step at a time. Nothing here throws: a failure is its set's. */
export class Recorder {
  readonly #steps = pLimit(1);

  constructor(private readonly parts: Parts) {}

  get isOn(): boolean {
    return this.parts.context.settings().takeSnapshots;
  }

  /** The set is there at once. One that is still open ends where this one begins. */
  beginTurn({ id: turnId, text }: Message, folder: string, baseline: Promise<Baseline>): void {
    const { log } = this.parts;
    const earlier = log.sets.filter(({ isOpen }) => isOpen);
    const title = (text.trim().split('\n', 1)[0] ?? '').slice(0, TITLE_CHARS);
    const set = blankSet({ kind: 'turn', turnId, title, folder });
    log.addSet(set);
    void this.#steps(async () => {
      const taken = await baseline;
      if ('failure' in taken) log.changeSet(set.id, taken);
      else await this.#start(set.id, taken);
      for (const old of earlier) {
        const end = 'failure' in taken || taken.folder !== log.set(old.id)?.folder ? null : taken.snapshot;
        await this.#closeAt(old.id, end);
      }
    });
  }

  /** For the work that a set's turn has left running. It starts from `since`, or else from a snapshot taken now. */
  async beginBackground({ turnId, title, folder, isRewound }: SetRecord, since?: Snapshot): Promise<void> {
    const { context, chatId, log, signal } = this.parts;
    if (!this.isOn || log.openSet) return;
    try {
      const repository = await context.snapshots.open(folder, signal);
      const before = since ?? (await repository.take({}, signal));
      // It may be hours before the work changes a file.
      if (!since) await repository.keep(chatId, [before], signal);
      const set = blankSet({ kind: 'background', turnId, title, folder: repository.folder });
      if (!log.openSet) log.addSet({ ...set, isRewound, before });
    } catch (error) {
      context.log('app', `Background work goes unrecorded: ${messageOf(error)}`);
    }
  }

  /** Brings an open set up to the present. Gives whether the folder had changed. */
  update(id: string): Promise<boolean> {
    return this.#steps(async () => {
      const known = this.parts.log.set(id)?.after?.snapshot;
      const end = await this.#measure(id).catch((error: unknown) => {
        this.parts.context.log('app', `A snapshot failed: ${messageOf(error)}`);
        return known;
      });
      return (end ?? undefined) !== known;
    });
  }

  /** Gives the snapshot at which the set ended, or null if there is none. It stays open while its host is out of reach. */
  close(id: string): Promise<Snapshot | null> {
    return this.#steps(async () => {
      try {
        const end = await this.#measure(id);
        this.#finish(id);
        return end;
      } catch (error) {
        const failure = toFailure(error);
        if (this.parts.signal.aborted || isLinkFailure(failure)) this.addCaveat(id, { type: 'late' });
        else this.#finish(id, failure);
        return null;
      }
    });
  }

  /** Ends a set with what is known of it, and takes no snapshot. */
  closeAsItIs(id: string): Promise<void> {
    return this.#steps(() => this.#finish(id));
  }

  /** It takes the place of an earlier one of its type. */
  addCaveat(id: string, caveat: Caveat): void {
    const { log } = this.parts;
    const others = log.set(id)?.caveats.filter(({ type }) => type !== caveat.type) ?? [];
    log.changeSet(id, { caveats: [...others, caveat] });
  }

  async #start(id: string, { folder, snapshot }: { folder: string; snapshot: Snapshot }): Promise<void> {
    const { context, chatId, log, signal } = this.parts;
    log.changeSet(id, { folder, before: snapshot });
    try {
      await (await context.snapshots.open(folder, signal)).keep(chatId, [snapshot], signal);
    } catch (error) {
      // Closing the set keeps it again.
      context.log('app', `A snapshot was not kept: ${messageOf(error)}`);
    }
  }

  async #closeAt(id: string, end: Snapshot | null): Promise<void> {
    try {
      if (end !== null) await this.#measure(id, end);
      this.#finish(id);
    } catch (error) {
      if (!this.parts.signal.aborted) this.#finish(id, toFailure(error));
    }
  }

  /** Takes an open set as far as `end`, or the present, and gives that snapshot. */
  async #measure(id: string, end?: Snapshot): Promise<Snapshot | null> {
    const { context, chatId, log, signal } = this.parts;
    const set = log.set(id);
    if (!set?.isOpen || set.before === null) return null;
    // Background work is told of as far as it has got, and a turn only if it is whole.
    if (!this.isOn && set.kind === 'background') return null;
    if (!this.isOn) throw new FailureError(SWITCHED_OFF);
    const repository = await context.snapshots.open(set.folder, signal);
    const range = { before: set.before, after: end ?? (await repository.take({}, signal)) };
    if (set.kind === 'background' && range.after === set.after?.snapshot) return range.after;
    const turn = await this.#withRows(set);
    const [{ backend, ...summary }] = await Promise.all([
      summarise({ hermes: context.hermes, repository, range, turn }, signal),
      range.before !== range.after && repository.keep(chatId, [range.before, range.after], signal),
    ]);
    log.changeSet(id, { ...summary, after: { snapshot: range.after, at: Date.now() } });
    if (backend) this.addCaveat(id, { type: 'backend', name: backend });
    return range.after;
  }

  #turnOf({ kind, turnId }: SetRecord): Turn | undefined {
    return kind === 'turn' ? this.parts.timeline.shown.findLast(({ id }) => id === turnId) : undefined;
  }

  /** Only Hermes's rows say how some edits ended. */
  async #withRows(set: SetRecord): Promise<Turn | undefined> {
    const turn = this.#turnOf(set);
    if (!turn || !toolCalls(turn).some(({ kind }) => kind === 'edit')) return turn;
    await endsWithin(ROWS_WITHIN_MS, this.parts.timeline.idle());
    return this.#turnOf(set) ?? turn;
  }

  /** A set with nothing to tell of goes. */
  #finish(id: string, given?: Failure): void {
    const { log } = this.parts;
    const set = log.set(id);
    if (!set?.isOpen) return;
    const failure = given ?? set.failure ?? (set.after || set.kind === 'background' ? null : NEVER_TAKEN);
    const tells = tellsAnything({ ...set, failure }, this.#turnOf(set));
    // What a failed set had seen so far is not the whole of it.
    const lost = failure && { failure, after: null, files: 0, added: 0, removed: 0 };
    if (tells) log.changeSet(id, { isOpen: false, ...lost });
    else log.removeSet(id);
  }
}

/** That edits came to nothing is news, and so is a failure in a turn that may have changed something. */
function tellsAnything({ failure, files, omitted, caveats }: SetRecord, turn: Turn | undefined): boolean {
  if (failure) return files > 0 || (turn !== undefined && toolCalls(turn).length > 0);
  const hasEdits = turn !== undefined && editsIn(turn).length > 0;
  return files > 0 || omitted.length > 0 || hasEdits || caveats.some(({ type }) => type === 'backend');
}

function blankSet(about: Pick<SetRecord, 'kind' | 'turnId' | 'title' | 'folder'>): SetRecord {
  const state = { isOpen: true, isRewound: false, before: null, after: null, failure: null };
  const found = { files: 0, added: 0, removed: 0, caveats: [], omitted: [] };
  return { id: randomUUID(), startedAt: Date.now(), ...about, ...state, ...found };
}
