import type { SetRecord } from '#main/store/change-records';
import type { Message } from '#shared/chat';
import type { Baseline } from './baselines';
import type { ChangeLog } from './change-log';
import type { Doings } from './doings';
import type { Recorder } from './recorder';

/** How often the folder is looked at while work goes on after a turn. A server may run all day. */
const LOOK_EVERY_MS = { subagents: 3000, processes: 30_000 };

interface Parts {
  log: ChangeLog;
  recorder: Recorder;
  doings: () => Doings;
  /** Resolves when that turn's process can write no more, or it is known that the turn goes on elsewhere. */
  turnOver: (turnId: string) => Promise<void>;
  signal: AbortSignal;
  onClosed: () => void;
}

/** Decides when a chat's open set ends, and keeps one open for as long as work goes on in the background. */
export class ChangeWatch {
  /** Whether a set is being closed, so that the folder has to stay as it is. */
  isClosing = false;
  #isPaused = false;
  /** The set whose host was out of reach. It is tried again at `retry`. */
  #stuckId: string | null = null;
  /** The sets of turns that were open when the app last stopped. */
  readonly #leftOver: Set<string>;
  #closing: Promise<unknown> = Promise.resolve();
  #jobs = '';
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {
    const open = parts.log.sets.filter(({ isOpen }) => isOpen);
    const { turn = [], background = [] } = Object.groupBy(open, ({ kind }) => kind);
    this.#leftOver = new Set(turn.map(({ id }) => id));
    // Background work ends with the app, and what has changed since is the user's.
    for (const { id } of background) void parts.recorder.closeAsItIs(id);
    parts.signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  beginTurn(message: Message, folder: string, baseline: Promise<Baseline>): void {
    const { log, recorder } = this.parts;
    const { openSet } = log;
    if (openSet && this.#leftOver.has(openSet.id)) recorder.addCaveat(openSet.id, { type: 'late' });
    recorder.beginTurn(message, folder, baseline);
  }

  /** To be called whenever the chat's doings may have changed. */
  check(): void {
    const { log, recorder, doings, signal } = this.parts;
    const set = log.openSet;
    if (!set || this.isClosing || this.#isPaused || set.id === this.#stuckId || signal.aborted) return;
    const { turnId, hasTurnElsewhere, hasBackgroundWork, subagents, processes } = doings();
    if (set.kind === 'turn' ? turnId === set.turnId || hasTurnElsewhere : turnId !== null) return;
    if (set.kind === 'turn' || !hasBackgroundWork || !recorder.isOn) return this.#close(set);
    const jobs = `${set.id} ${subagents} ${processes}`;
    if (jobs === this.#jobs) return;
    this.#jobs = jobs;
    void this.#look(set.id);
  }

  retry(): void {
    this.#stuckId = null;
    this.check();
  }

  /** Resolves when the snapshot after the last turn has been taken. */
  async closed(): Promise<void> {
    this.check();
    await this.#closing;
  }

  /** Runs work that writes to the folder in the user's name, with no set open meanwhile. */
  async betweenSets<Result>(work: () => Promise<Result>): Promise<Result> {
    const { log, recorder, doings } = this.parts;
    await this.closed();
    this.#isPaused = true;
    const set = log.openSet;
    try {
      if (set) await recorder.close(set.id);
      return await work();
    } finally {
      if (set && doings().hasBackgroundWork) await recorder.beginBackground(set);
      this.#isPaused = false;
      this.check();
    }
  }

  /** The app is closing. A turn that ends with it gets its snapshot now, before the user's later edits. */
  async closeNow(): Promise<void> {
    const { log, recorder } = this.parts;
    const set = log.openSet;
    if (set && !this.#leftOver.has(set.id) && set.id !== this.#stuckId) await recorder.close(set.id);
  }

  #close(set: SetRecord): void {
    this.isClosing = true;
    this.#closing = this.#takeLastSnapshot(set).finally(() => {
      this.isClosing = false;
      this.parts.onClosed();
    });
  }

  async #takeLastSnapshot({ id, kind, turnId }: SetRecord): Promise<void> {
    const { log, recorder, doings, turnOver } = this.parts;
    const isLeftOver = this.#leftOver.has(id);
    if (kind === 'turn') await turnOver(turnId);
    if (kind === 'turn' && doings().hasTurnElsewhere) return void this.#leftOver.delete(id);
    if (isLeftOver) recorder.addCaveat(id, { type: 'late' });
    const about = log.set(id);
    const end = await recorder.close(id);
    if (log.set(id)?.isOpen) this.#stuckId = id;
    if (about && doings().hasBackgroundWork) await recorder.beginBackground(about, end ?? undefined);
  }

  async #look(id: string): Promise<void> {
    const { log, recorder, doings, signal } = this.parts;
    clearTimeout(this.#timer);
    if (await recorder.update(id)) log.touch();
    if (log.openSet?.id !== id || signal.aborted) return;
    const { subagents, processes } = doings();
    clearTimeout(this.#timer);
    const every = subagents === 0 && processes > 0 ? LOOK_EVERY_MS.processes : LOOK_EVERY_MS.subagents;
    this.#timer = setTimeout(() => void this.#look(id), every);
  }
}
