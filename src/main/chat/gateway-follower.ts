import pLimit from 'p-limit';
import type { Admission } from '#main/hermes/history/admissions';
import { messageOf } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import type { TurnEnd, TurnEvent } from '#shared/transcript/reducer';
import type { ChatAgent } from './chat-agent';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';
import type { Command, Report } from './machine-terms';
import { FollowedTurn } from './timeline/followed-turn';
import type { Timeline } from './timeline/timeline';

/** Nothing on the wire says that such a turn has ended. */
const CHECK_EVERY_MS = 500;

/** A gateway that dies leaves its turn marked as running, until another is started. */
const TOUCH_AFTER_CHECKS = 10;

const ENDS: Record<NonNullable<Admission['outcome']>, TurnEnd['outcome']> = {
  done: { type: 'done' },
  stopped: { type: 'stopped' },
  failed: { type: 'failed', failure: { kind: 'provider', cause: 'The turn failed.', remedy: 'Retry.' } },
};

const CUT = { type: 'cut' } as const;

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'log'>;
  details: Pick<ChatDetails, 'entry'>;
  timeline: Timeline;
  signal: AbortSignal;
  agent(): ChatAgent | null;
  dispatch(input: Command | Report): void;
  redraw(): void;
  onEnded(turn: Turn): void;
}

/** Keeps a chat in step with what a gateway does in its session unasked: turns from elsewhere, and turns that it lost. */
export class GatewayFollower {
  #followed: FollowedTurn | null = null;
  /** Events that came with no prompt of ours, until the ledger has said whose they are. */
  #heard: TurnEvent[] = [];
  /** The agent's count of prompts when the ledger last showed the session at rest. It hears the next turn from its start. */
  #restSeenAt: number | null = null;
  /** How many checks in a row have found a prompt queued and none running. */
  #queuedChecks = 0;
  #lost: string[] = [];
  #quietChecks = 0;
  #timer: NodeJS.Timeout | undefined;
  #waiting: Promise<void> | null = null;
  readonly #checks = pLimit(1);

  constructor(private readonly parts: Parts) {}

  /** The transcript, with a turn that is followed as the running one. */
  get transcript(): { turns: Turn[]; open: Turn | null } {
    const { turns, open } = this.parts.timeline;
    const before = this.#followed?.before(turns);
    return { turns: before ?? turns, open: this.#followed?.turn ?? open };
  }

  /** A queued prompt is about to start, unless it has had time to and did not. */
  get #isBusy(): boolean {
    return this.#followed !== null || (this.#queuedChecks > 0 && this.#queuedChecks <= TOUCH_AFTER_CHECKS);
  }

  hear(event: TurnEvent): void {
    this.#quietChecks = 0;
    this.#followed?.apply(event, Date.now());
    if (this.#followed) this.parts.redraw();
    else if (this.#heard.push(event) === 1) void this.check();
  }

  /** Never rejects. Calls that come while a check waits to start share it. */
  check(): Promise<void> {
    return (this.#waiting ??= this.#checks(async () => {
      this.#waiting = null;
      clearTimeout(this.#timer);
      await this.#check().catch((error: unknown) => this.#withoutLedger(error));
      const isDue = (this.#isBusy || this.#heard.length > 0) && !this.parts.signal.aborted;
      if (isDue) this.#timer = setTimeout(() => void this.check(), CHECK_EVERY_MS).unref();
    }));
  }

  /** For lost turns that the wire has named. */
  noteLost(ids: string[]): void {
    this.#lost = ids;
    this.#report();
  }

  /** Of guidance that the turn did not pick up, what the gateway has not made a turn of by itself. */
  async notAdmitted(guidance: string[]): Promise<string[]> {
    const { context, signal } = this.parts;
    const agent = this.parts.agent();
    if (guidance.length === 0 || !agent?.isViewer || agent.sessionId === null) return guidance;
    const admissions = await (await context.hermes.history()).admissions(agent.sessionId, signal).catch(() => []);
    const waiting = admissions.filter(({ status }) => status !== 'terminal');
    return guidance.filter((words) => !waiting.some(({ text }) => `\n${text}\n`.includes(`\n${words}\n`)));
  }

  async discardLost(): Promise<void> {
    await this.parts.agent()?.discard(this.#lost);
    this.#lost = [];
    await this.check();
    this.#report();
  }

  agentEnded(): void {
    if (this.#followed) this.parts.redraw();
    this.#followed = null;
    this.#heard = [];
    this.#lost = [];
    this.#restSeenAt = null;
    this.#queuedChecks = 0;
  }

  async #check(): Promise<void> {
    const { context, details, timeline, signal } = this.parts;
    const agent = this.parts.agent();
    const { sessionId } = agent?.isViewer ? agent : details.entry;
    if (sessionId === null || (agent && (!agent.isViewer || agent.isPrompting))) return;
    // What comes during the read may be of a turn that the read is too early for.
    const [heard, asked, prompts] = [this.#heard.length, agent?.requestsOfTurn ?? [], agent?.prompts];
    const admissions = await (await context.hermes.history()).admissions(sessionId, signal);
    const running = admissions.find(({ status }) => status === 'started');
    const lost = admissions.flatMap(({ id, status }) => (status === 'unknown' ? id : []));
    if (!agent) return running || lost.length > 0 ? this.parts.dispatch({ type: 'wanted' }) : undefined;
    if (agent.hasEnded || agent.prompts !== prompts) return;

    if (!running) agent.withdraw(asked);
    const followed = this.#followed;
    const known = timeline.turns;
    const isOver = followed !== null && followed.admissionId !== running?.id;
    if (isOver || (running ? !followed?.hasFoundRows : heard > 0)) await timeline.refresh();
    if (agent.hasEnded || agent.prompts !== prompts) return;
    if (isOver) this.#leave(followed, admissions, agent, running !== undefined);
    if (running && !this.#followed) this.#join(running, known, this.#restSeenAt === prompts);
    // A short turn can be over before the ledger is read. Its rows show it.
    const missed = running ? [] : this.#heard.splice(0, heard);
    if (missed.some(({ type }) => type === 'text') && this.#heard.length === 0) agent.turnElsewhereEnded();
    if (running && ++this.#quietChecks % TOUCH_AFTER_CHECKS === 0) void this.#touch(agent);
    const isQueued = !running && lost.length === 0 && admissions.some(({ status }) => status === 'queued');
    this.#queuedChecks = isQueued ? this.#queuedChecks + 1 : 0;
    this.#restSeenAt = running ? null : agent.prompts;
    this.#lost = lost;
    this.#report();
  }

  /** A new viewer fails as this one did, and then shows why. */
  async #touch(agent: ChatAgent): Promise<void> {
    if (!(await agent.touchGateway()) && !agent.hasEnded) this.parts.dispatch({ type: 'restart' });
  }

  #join({ id, text }: Admission, known: Turn[], isHeardFromStart: boolean): void {
    this.#followed = new FollowedTurn(
      id,
      text,
      { known, now: this.parts.timeline.turns },
      isHeardFromStart,
      Date.now(),
    );
    for (const event of this.#heard.splice(0)) this.hear(event);
    this.parts.redraw();
  }

  /** With another turn already running, the last words that were heard may be that one's. */
  #leave(followed: FollowedTurn, admissions: Admission[], agent: ChatAgent, isNextRunning: boolean): void {
    const { timeline } = this.parts;
    const outcome = admissions.find(({ id }) => id === followed.admissionId)?.outcome;
    if (!isNextRunning) followed.before(timeline.turns);
    const stored = timeline.turns.findLast(({ id }) => id === followed.turn.id)?.outcome;
    // Only the rows have the cause of a failure.
    const end = outcome === 'failed' && stored?.type === 'failed' ? stored : outcome ? ENDS[outcome] : CUT;
    followed.apply({ type: 'ended', outcome: end }, Date.now());
    this.#followed = null;
    if (!isNextRunning) {
      agent.turnElsewhereEnded();
      // Hermes stores a reply only once it is whole.
      if (outcome !== 'done' && followed.hasFoundRows) timeline.keep(followed.turn);
    }
    if (outcome === 'done') timeline.reopen(followed.turn.id);
    this.parts.onEnded(timeline.turns.findLast(({ id }) => id === followed.turn.id) ?? followed.turn);
    this.parts.redraw();
  }

  /** The timeline tells the user of a database that cannot be read. What was heard is drawn as a report. */
  #withoutLedger(error: unknown): void {
    const { context, timeline, signal } = this.parts;
    if (signal.aborted || !this.parts.agent()?.isViewer) return;
    context.log('app', `Could not read the gateway's ledger: ${messageOf(error)}`);
    if (!timeline.open) for (const event of this.#heard.splice(0)) timeline.apply(event, Date.now());
  }

  #report(): void {
    this.parts.dispatch({
      type: 'gateway',
      state: this.#isBusy ? 'busy' : this.#lost.length > 0 ? 'lost-turn' : 'free',
    });
  }
}
