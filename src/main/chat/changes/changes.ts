import { randomUUID } from 'node:crypto';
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
import { Lists } from './lists';
import { Recorder } from './recorder';
import { type Choices, Undoer } from './undoer';
import { undoNote } from './undone-parts';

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
  /** It has finished recording or undoing. */
  readonly settled = new Listeners();
  readonly #log: ChangeLog;
  readonly #folder: ChatFolder;
  readonly #baselines: Baselines;
  readonly #recorder: Recorder;
  readonly #watch: ChangeWatch;
  readonly #views = new ChangesView();
  /** Outlasts the chat's own life by the last snapshot. */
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
    this.#baselines = new Baselines({
      folder,
      isBusy: () => this.isBusy,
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
    this.undoer = new Undoer({ context, chatId, title: () => this.#title, log, lists, betweenSets, signal, onChange });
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
    const { context, doings } = this.parts;
    if (this.#hasAnswered) void this.#folder.look();
    if (this.#hasAnswered) this.#watch.check();
    const { turnId, hasTurnElsewhere, subagents } = doings();
    // A background command does not count: a server never ends.
    const isWorking = turnId !== null || hasTurnElsewhere || subagents > 0 || this.#watch.isClosing;
    const { realPath: folder } = this.#folder;
    const use = { serverId: context.serverId, title: this.#title, doing: 'work' } as const;
    context.folders.set(this, isWorking && folder !== null ? { ...use, folder } : null);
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

  /** The message with what the model has not yet been told of undos. From here on it counts as told. */
  withUndoNote(message: Message): Message {
    const log = this.#log;
    const text = undoNote(log.undos, log.sets);
    for (const { id, isFinished, toldIn } of log.undos)
      if (isFinished && toldIn === null) log.changeUndo(id, { toldIn: message.id });
    const own = message.attachments?.filter(({ type }) => type !== 'undo-note');
    if (text !== null)
      return { ...message, attachments: [{ type: 'undo-note', id: randomUUID(), text }, ...(own ?? [])] };
    return own ? { ...message, attachments: own } : message;
  }

  async listSince(turnId: string): Promise<ChangedFile[]> {
    await this.#watch.closed();
    return this.lists.together(this.#setsSince(turnId));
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
    this.parts.context.folders.set(this, null);
  }

  get #title(): string {
    return this.parts.details.entry.title ?? 'New chat';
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
    const { folders, serverId } = this.parts.context;
    const isWritten = (folder: string | null): boolean =>
      folder !== null && folders.around({ serverId, folder }).some(({ doing }) => doing === 'undo');
    while (isWritten(this.#folder.realPath)) await folders.nextChange(this.#life.signal);
  }

  /** What another chat does in the folder, or an undo, makes the index stale and gets into the open set. */
  #noteOthers(): void {
    const { folders, serverId } = this.parts.context;
    const set = this.#log.openSet;
    const folder = set?.folder ?? this.#folder.realPath;
    if (folder === null) return;
    if (folders.around({ serverId, folder }, [this]).length > 0) this.#baselines.cool();
    if (!set) return;
    const known = set.caveats.flatMap((caveat) => (caveat.type === 'other-chats' ? caveat.titles : []));
    const others = folders.around({ serverId, folder }, [this, this.undoer]).map(({ title }) => title);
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
