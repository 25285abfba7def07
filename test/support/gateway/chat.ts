// One chat in the daemon: its queue of admitted prompts, which run one at a time whoever watches.
import { setTimeout as sleep } from 'node:timers/promises';
import { Conversation } from '../../../src/main/demo/conversation.ts';
import { NO_PROVIDER } from '../../../src/main/demo/failures.ts';
import { habitsOf } from '../../../src/main/demo/habits.ts';
import { Session } from '../../../src/main/demo/session.ts';
import type { StateDb } from '../../../src/main/demo/state-db.ts';
import { byPrompt, lacksModel, play, prepareTurn, readFaults, type Step } from '../faults.ts';
import { type Admission, Ledger, type Outcome } from './ledger.ts';
import { EXIT } from './link.ts';
import { Options } from './options.ts';
import { QUESTION_SCRIPTS, questionTools } from './questions.ts';
import { type Viewer, Viewers } from './viewers.ts';

interface Result {
  outcome: Outcome;
  answer: object;
}

/** A session in which the gateway runs a turn is `local` from then on. `created_source` keeps where it began. */
const RELABEL = `UPDATE sessions SET created_source = coalesce(created_source, source), source = 'local'
  WHERE id = ? AND source IN ('cli', 'tui', 'gui', 'desktop', 'acp')`;

const CANCELLED = { stopReason: 'cancelled' };

export class Chat {
  readonly id: string;
  readonly db: StateDb;
  readonly viewers = new Viewers();
  readonly session: Session;
  readonly ledger: Ledger;
  readonly options: Options;
  #running: { id: string; stop: AbortController } | null = null;
  readonly #waiting = new Map<string, (result: Result) => void>();

  constructor(id: string, db: StateDb) {
    this.id = id;
    this.db = db;
    this.ledger = new Ledger(db.sqlite, id);
    this.session = new Session(this.tip, this.viewers, db, habitsOf('gateway'));
    this.options = new Options(this.session, this.viewers, db);
    this.session.actOutOwn = questionTools(this.session, this.viewers);
    this.session.onDelegationDone = (delegationId) => {
      if (!db.sourceOf(id)) return;
      const report = `[ASYNC DELEGATION BATCH COMPLETE — ${delegationId}]\nThe subagents have finished.`;
      this.admit(report, 'async_delegation_complete');
    };
  }

  /** The session that takes the chat's new rows: the last of those that compactions and resets have chained to it. */
  get tip() {
    const sql = `SELECT child.id FROM sessions child JOIN sessions parent ON parent.id = child.parent_session_id
      WHERE parent.id = ? AND child.source <> 'subagent' AND (parent.end_reason = 'compression' OR child.chat_id = ?)`;
    const next = this.db.sqlite.prepare<[string, string], string>(sql).pluck();
    const last = (id: string): string => {
      const child = next.get(id, this.id);
      return child ? last(child) : id;
    };
    return last(this.id);
  }

  /** Where the chat began. Undefined once it is deleted. */
  get surface() {
    const sql = 'SELECT coalesce(created_source, source) FROM sessions WHERE id = ?';
    return this.db.sqlite.prepare<[string], string>(sql).pluck().get(this.id);
  }

  get isBusy() {
    return this.#running !== null;
  }

  get lostIds() {
    return this.ledger.with('unknown').map(({ id }) => id);
  }

  /** Why a lost turn blocks the chat, and the way out. */
  lostTurnAdvice(state = 'nothing was submitted') {
    const commands = this.lostIds.map((id) => `\`/discard ${id}\``).join(' and ');
    return (
      'do not resend accepted input; a turn in this session was lost when the gateway restarted and its outcome is ' +
      `unknown (${state}). Send ${commands} here (or \`hermes sessions discard ${this.id}\` in a terminal), then continue.`
    );
  }

  /** The daemon reads the rows anew for each use, and never writes them all again. */
  readRows() {
    const conversation = (this.session.conversation = new Conversation(this.tip, this.db));
    conversation.hasAppended = true;
    return conversation;
  }

  isRunning(admissionId: string | undefined) {
    return this.#running !== null && this.#running.id === admissionId;
  }

  admit(text: string, displayKind?: string) {
    const id = this.ledger.admit(text, displayKind);
    const result = new Promise<Result>((resolve) => this.#waiting.set(id, resolve));
    void this.runQueue();
    return { id, result };
  }

  cancel(admissionId: string) {
    if (this.isRunning(admissionId)) {
      this.#running!.stop.abort();
      if (this.session.isRunning) this.session.cancel();
    } else if (this.#waiting.has(admissionId)) {
      this.ledger.settle(admissionId, 'cancelled');
      this.#report(admissionId, { outcome: 'cancelled', answer: CANCELLED });
    }
  }

  leave(viewer: Viewer) {
    this.viewers.all.delete(viewer);
    this.#endIfUnwatched();
  }

  async runQueue() {
    while (!this.#running && this.lostIds.length === 0) {
      const [next] = this.ledger.with('queued');
      if (!next) return this.#endIfUnwatched();
      const { stop } = (this.#running = { id: next.id, stop: new AbortController() });
      await this.#write(() => this.ledger.start(next.id));
      const result = await this.#run(next, stop.signal);
      this.options.applyDeferred(this.session.conversation);
      await this.#write(() => this.ledger.settle(next.id, result.outcome));
      this.#running = null;
      this.#report(next.id, result);
    }
  }

  /** A step that exits ends the viewers, since they are the agents that a test knows. A Stop ends the steps' turn. */
  async playSteps(steps: Step[], text: string, stop?: AbortSignal) {
    const over = new AbortController();
    const { session, viewers } = this;
    const answer = play(steps, text, session, {
      ask: (params) =>
        void viewers.request(
          ({ editor }) => editor.request('session/request_permission', params),
          session.limitMs,
          over.signal,
        ),
      exit: (code) => viewers.all.forEach(({ editor }) => editor.peer.notify(EXIT, { code })),
      stop,
    });
    return answer.finally(() => over.abort());
  }

  async #run({ text, displayKind }: Omit<Admission, 'id'>, stop: AbortSignal): Promise<Result> {
    const { session } = this;
    const faults = readFaults();
    if (stop.aborted) return { outcome: 'interrupted', answer: CANCELLED };
    const { id } = this.readRows();
    this.db.reopen(id);
    this.db.unlessLocked(() => this.db.sqlite.prepare(RELABEL).run(id));
    const steps = byPrompt(faults.turns, text);
    if (steps) {
      const answer = await this.playSteps(steps, text, stop);
      return { outcome: stop.aborted ? 'interrupted' : 'completed', answer };
    }
    prepareTurn(session, faults, text, QUESTION_SCRIPTS);
    if (lacksModel(faults)) session.script = () => [{ failure: `⚠️ ${NO_PROVIDER}` }];
    const { ending, answer, steers } = await session.runTurn(text, displayKind ?? undefined);
    if (ending !== 'done') return { outcome: ending === 'failed' ? 'failed' : 'interrupted', answer };
    // Guidance that came after the last tool is the next prompt, within the same admission.
    if (steers.length > 0) return this.#run({ text: steers.join('\n'), displayKind: null }, stop);
    return { outcome: 'completed', answer };
  }

  /** The ledger is never left behind: its writes wait out a locked state.db. */
  async #write(change: () => void) {
    while (!this.db.unlessLocked(change)) await sleep(50);
  }

  #report(admissionId: string, result: Result) {
    this.#waiting.get(admissionId)?.(result);
    this.#waiting.delete(admissionId);
  }

  #endIfUnwatched() {
    if (this.viewers.all.size === 0 && !this.isBusy && this.surface === 'acp') this.db.end(this.tip, 'acp_disconnect');
  }
}
