import { ChangeRecords, type SetRecord } from '#main/store/change-records';
import type { ChangedFile, ChatChanges, UndoResult } from '#shared/changes';
import type { Message } from '#shared/chat';
import { messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { ChatDetails } from '../chat-details';
import type { ChatContext } from '../context';
import { endsWithin } from '../ends-within';
import type { Timeline } from '../timeline/timeline';
import { type Baseline, Baselines } from './baselines';
import { ChangeLog } from './change-log';
import { ChangeWatch } from './change-watch';
import { ChangesView } from './changes-view';
import { ChatFolder } from './chat-folder';
import type { Doings } from './doings';
import { FolderSharing } from './folder-sharing';
import { Lists } from './lists';
import { Recorder } from './recorder';
import { withUndoNote } from './undo-note';
import type { Choices } from './undo-writer';
import { Undoer } from './undoer';

/** Quitting waits this long for an undo that is being written, and for the snapshot of a turn that it cuts off. */
const CLOSE_WITHIN_MS = 3000;

interface Parts {
  context: ChatContext;
  details: Pick<ChatDetails, 'entry' | 'fullFolder'>;
  timeline: Pick<Timeline, 'shown' | 'removed' | 'cutBefore' | 'idle'>;
  doings: () => Doings;
  /** Settles once no process is left of an agent that was ended. */
  agentGone: () => Promise<void>;
  /** Finds out whether a turn goes on without us. */
  lookElsewhere: () => Promise<unknown>;
  redraw: () => void;
}

/** What one chat has changed on disk: joins the parts that record, list and undo it. */
export class Changes {
  readonly lists: Lists;
  readonly undoer: Undoer;
  /** Fires when the last snapshot of a set has been taken, or an undo is over. */
  readonly settled = new Listeners();
  readonly #log: ChangeLog;
  readonly #folder: ChatFolder;
  readonly #sharing: FolderSharing;
  readonly #baselines: Baselines;
  readonly #recorder: Recorder;
  readonly #watch: ChangeWatch;
  readonly #views = new ChangesView();
  /** Aborted later than the chat's own signal, so that a closing chat can take its last snapshot. */
  readonly #life = new AbortController();
  /** Nothing is asked of the host before the chat has been read, which at launch comes after the first paint. */
  #hasAnswered = false;

  constructor(private readonly parts: Parts) {
    const { context, details, timeline, doings, redraw } = parts;
    const { signal } = this.#life;
    const chatId = details.entry.id;
    const records = new ChangeRecords(context.database, context.serverId, chatId);
    const log = (this.#log = new ChangeLog(records, { log: context.log, signal, onChange: redraw }));
    const onChange = (): void => {
      this.check();
      redraw();
      if (!this.isBusy) this.settled.emit();
    };
    const folder = (this.#folder = new ChatFolder({
      context,
      details,
      signal,
      onMoved: () => this.check(),
      onChange: redraw,
    }));
    const title = (): string => details.entry.title ?? 'New chat';
    this.#sharing = new FolderSharing({ context, folder, title, signal });
    this.#baselines = new Baselines({
      folder,
      isBusy: () => this.isBusy || this.#sharing.isBeingUndone,
      folderFree: () => this.#folderFree(),
      signal,
      onChange: redraw,
    });
    const recorder = (this.#recorder = new Recorder({ context, chatId, log, timeline, signal }));
    const onClosed = (): void => {
      onChange();
      void this.#trim();
    };
    const turnOver = (turnId: string): Promise<void> => this.#turnOver(turnId);
    const watch = (this.#watch = new ChangeWatch({ log, recorder, doings, turnOver, signal, onClosed }));
    const lists = (this.lists = new Lists({ context, chatId, log, recorder, signal }));
    const betweenSets = (work: () => Promise<UndoResult>): Promise<UndoResult> => watch.betweenSets(work);
    this.undoer = new Undoer({ context, chatId, title, log, lists, betweenSets, signal, onChange });
    timeline.removed.add((turnId) => log.noteRewound(turnId));
    context.folders.onChange(() => this.#noteOthers(), signal);
  }

  get view(): ChatChanges {
    const { unavailable } = this.#folder;
    const { isHoldingPrompt } = this.#baselines;
    return this.#views.build(this.#log, { unavailable, isHoldingPrompt, undoing: this.undoer.status });
  }

  get isBusy(): boolean {
    return this.#watch.isClosing || this.undoer.status !== null;
  }

  /** To be called whenever the chat's doings may have changed. */
  check(): void {
    if (this.#life.signal.aborted) return;
    if (this.#hasAnswered) void this.#folder.look();
    if (this.#hasAnswered) this.#watch.check();
    const { turnId, hasTurnElsewhere, subagents } = this.parts.doings();
    // A background command does not count: a server never ends.
    const isWorking = turnId !== null || hasTurnElsewhere || subagents > 0 || this.#watch.isClosing;
    this.#sharing.setWorking(isWorking);
  }

  /** The chat's host has answered, so what could not be done before may work now. */
  refresh(): void {
    this.#hasAnswered = true;
    void this.#folder.look({ again: true });
    this.#watch.retry();
    this.check();
  }

  noteSettings(): void {
    void this.#folder.recheck();
    this.check();
    this.parts.redraw();
  }

  noteNewFolder(): void {
    this.#baselines.cool();
  }

  async noteTyping(): Promise<void> {
    if (this.parts.doings().turnId === null) await this.#baselines.warm();
  }

  /** Resolves when a prompt may go out. The function that it gives begins the turn's set. */
  async prepare(): Promise<(message: Message) => void> {
    const { baseline } = await this.#baselines.forPrompt();
    return (message) => this.#begin(message, baseline);
  }

  /** Sends the prompt that a snapshot holds back. */
  goOn(): void {
    this.#baselines.goOn();
  }

  withUndoNote(message: Message): Message {
    return withUndoNote(message, this.#log);
  }

  async listSince(turnId: string): Promise<ChangedFile[]> {
    await this.#watch.closed();
    return this.lists.netChange(this.#setsSince(turnId));
  }

  undoSince(turnId: string, choices: Choices): Promise<UndoResult> {
    return this.undoer.undoAll(() => this.#setsSince(turnId), choices);
  }

  /** `goesOn` is whether a turn goes on without the app. */
  async close({ goesOn }: { goesOn: boolean }): Promise<void> {
    this.undoer.cancel();
    this.#baselines.goOn();
    const lastWork = Promise.all([
      this.undoer.idle(),
      !goesOn && this.parts.agentGone().then(() => this.#watch.closeNow()),
    ]);
    await endsWithin(CLOSE_WITHIN_MS, lastWork);
    this.#life.abort();
    this.#sharing.setWorking(false);
  }

  #begin(message: Message, baseline: Promise<Baseline>): void {
    this.#hasAnswered = true;
    this.#watch.beginTurn(message, this.#folder.realPath ?? this.parts.details.entry.folder ?? '', baseline);
    this.#noteOthers();
  }

  async #turnOver(turnId: string): Promise<void> {
    const { timeline, agentGone, lookElsewhere } = this.parts;
    const outcome = timeline.shown.findLast(({ id }) => id === turnId)?.outcome.type;
    if (outcome !== 'done') await agentGone();
    if (outcome === 'cut') await lookElsewhere();
  }

  #setsSince(turnId: string): SetRecord[] {
    const turnIds = new Set(this.parts.timeline.cutBefore(turnId)?.turns.map(({ id }) => id));
    return this.#log.sets.filter((set) => turnIds.has(set.turnId) && set.before !== null && !set.failure);
  }

  async #folderFree(): Promise<void> {
    await Promise.all([this.#folder.look(), this.#watch.closed()]);
    await this.#sharing.undosEnded();
  }

  /** What another chat does in the folder, or an undo, makes the index stale and gets into the open set. */
  #noteOthers(): void {
    const set = this.#log.openSet;
    if (this.#sharing.others(set?.folder).length > 0) this.#baselines.cool();
    if (!set) return;
    const known = set.caveats.flatMap((caveat) => (caveat.type === 'other-chats' ? caveat.titles : []));
    const others = this.#sharing.others(set.folder, [this.undoer]).map(({ title }) => title);
    const titles = [...new Set([...known, ...others])];
    if (titles.length > known.length) this.#recorder.addCaveat(set.id, { type: 'other-chats', titles });
  }

  async #trim(): Promise<void> {
    const { snapshots, log } = this.parts.context;
    const { signal } = this.#life;
    await snapshots.trim(signal).catch((error: unknown) => {
      if (!signal.aborted) log('app', `Old snapshots were not removed: ${messageOf(error)}`);
    });
  }
}
