import { randomUUID } from 'node:crypto';
import { erasureIn } from '#main/hermes/commands';
import type { Message, Notice } from '#shared/chat';
import { toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import type { TurnEnd } from '#shared/transcript/reducer';
import { isReport } from '#shared/work';
import type { Changes } from './changes/changes';
import type { ChatAgent } from './chat-agent';
import type { ChatDetails } from './chat-details';
import type { ChatReader } from './chat-reader';
import { endsWithin } from './ends-within';
import type { GatewayFollower } from './gateway-follower';
import { Guidance } from './guidance';
import type { Report } from './machine-terms';
import { Rewinder } from './rewinder';
import type { Timeline } from './timeline/timeline';

/** A prompt waits this long for Hermes's database, and then goes by what was last read. */
const READ_WITHIN_MS = 2000;

interface Parts {
  timeline: Timeline;
  details: ChatDetails;
  reader: Pick<ChatReader, 'refresh' | 'refreshSince'>;
  gateway: Pick<GatewayFollower, 'check' | 'noteLost' | 'notAdmitted'>;
  changes: Pick<Changes, 'prepare' | 'withUndoNote'>;
  isHeldByGateway: () => boolean;
  report: (report: Report) => void;
  notify: (notice: Notice) => void;
  isStopping: () => boolean;
  /** Throws if the store cannot be written. */
  save: () => void;
}

/** Takes one message at a time from the outbox to Hermes, and its turn to an end. */
export class TurnRunner {
  readonly guidance: Guidance;
  /** The running turn's message, until it is known that its prompt can go out. */
  preparing: Message | null = null;
  readonly #rewinder: Rewinder;

  constructor(private readonly parts: Parts) {
    this.guidance = new Guidance(parts.timeline);
    this.#rewinder = new Rewinder(parts);
  }

  async run(message: Message, agent: ChatAgent): Promise<void> {
    const { timeline, details, gateway, report, notify } = this.parts;
    this.preparing = message;
    timeline.begin(message, Date.now());
    const prepared = await this.#prepare(message, agent).catch((error: unknown): Report => {
      notify({ type: 'trouble', failure: toFailure(error) });
      return {
        type: 'turn-withdrawn',
        message: this.preparing ?? withoutRewind(message),
        until: this.preparing?.replaces ? 'edited' : 'resumed',
      };
    });
    if (agent.hasEnded) return;
    this.preparing = null;
    if (!prepared) return;
    if (prepared.type !== 'send') return report(prepared);

    const hadBackgroundWork = agent.memory.backgroundWork;
    const verdict = await agent.prompt(prepared.message);
    if (!verdict) return;
    const isReported = agent.isViewer || agent.work?.isReported;
    if (agent.memory.backgroundWork && !hadBackgroundWork && !isReported) notify({ type: 'background' });
    const { needsRestart, ran, lostTurns } = verdict;
    const end = agent.isViewer || agent.commandIn(message) ? verdict.end : await this.#withStoredFailure(verdict.end);
    const missed = await this.guidance.unheard(end.outcome.type === 'stopped');
    const unheard = await gateway.notAdmitted(missed);
    if (agent.hasEnded) return;
    if (lostTurns) gateway.noteLost(lostTurns);
    report({
      type: 'turn-ended',
      end: { ...end, unheard },
      needsRestart,
      ...(!ran && { neverRan: withoutRewind(message) }),
    });
    if (verdict.modelId) details.change({ modelId: verdict.modelId });
  }

  /** Gives the turn as it ended. One whose agent went before its prompt did is no turn: its message is queued again. */
  end(end: TurnEnd): Turn | undefined {
    const { timeline, reader, report, notify } = this.parts;
    const { preparing } = this;
    if (preparing) {
      this.preparing = null;
      timeline.dropOpen();
      report({ type: 'salvaged', messages: [preparing] });
      return undefined;
    }
    const id = timeline.open?.id;
    // Ending a cut turn completes it from the rows that are already read, and those are news too.
    const known = timeline.shown;
    const salvaged = end.unheard ? [] : this.guidance.abandon();
    timeline.apply({ type: 'ended', unheard: salvaged, ...end }, Date.now());
    if (salvaged.length > 0)
      report({ type: 'salvaged', messages: salvaged.map((text) => ({ id: randomUUID(), text })) });
    if (end.outcome.type !== 'cut') void reader.refresh();
    else void reader.refreshSince(known).then((messages) => messages > 0 && notify({ type: 'resynced', messages }));
    return timeline.turns.findLast((turn) => turn.id === id);
  }

  /** Later releases end a turn that fails after some words as any other, but count no tokens, and store the cause. */
  async #withStoredFailure(end: TurnEnd): Promise<TurnEnd> {
    const { timeline } = this.parts;
    if (end.outcome.type !== 'done' || end.tokens !== undefined) return end;
    await endsWithin(READ_WITHIN_MS, timeline.refresh());
    const stored = timeline.storedSinceOpen().at(-1)?.outcome;
    return stored?.type === 'failed' ? { outcome: stored } : end;
  }

  /** All that must hold before a prompt goes out. Gives what to send, or what to report in its place. Null if the agent has gone. */
  async #prepare(message: Message, agent: ChatAgent): Promise<{ type: 'send'; message: Message } | Report | null> {
    const { timeline, details, reader, gateway, changes, isHeldByGateway, isStopping, notify, save } = this.parts;
    const erases = !agent.isViewer && erasureIn(message.sentAs ?? message.text) !== undefined;
    await agent.choices?.settled;
    const unsendable = await agent.whyUnsendable(message);
    if (unsendable) {
      notify(unsendable);
      return { type: 'turn-withdrawn', message, until: 'edited' };
    }
    // However long the ledger takes: behind a turn from elsewhere, the prompt would be given that turn's words.
    const [isFresh, beginChanges] = await Promise.all([
      // A rewind names a row, so it waits for the rows however long they take.
      message.replaces ? reader.refresh().then(() => true) : endsWithin(READ_WITHIN_MS, reader.refresh()),
      isStopping() ? null : changes.prepare(),
      agent.isViewer && gateway.check(),
    ]);
    if (erases && !agent.hasEnded) await timeline.loadAll();
    if (agent.hasEnded) return null;

    const waitsUntil = (): 'free' | 'resumed' | 'restarted' | null => {
      if (isHeldByGateway()) return 'free';
      if (details.isDeleted) return 'resumed';
      return agent.isBehind(timeline.foreignChange) || (erases && !agent.wouldSaveErasure) ? 'restarted' : null;
    };
    if (message.replaces && !isStopping() && !waitsUntil()) await this.#rewind(message, message.replaces, agent);
    if (agent.hasEnded) return null;

    const unsent = this.preparing ?? message;
    this.preparing = null;
    timeline.anchor(isFresh);
    // Hermes counts a report as delivered, so it must still go out.
    if (isStopping() && isReport(unsent)) return { type: 'turn-withdrawn', message: unsent, until: 'resumed' };
    if (isStopping()) return { type: 'turn-ended', end: { outcome: { type: 'stopped' } }, needsRestart: false };
    const until = waitsUntil();
    if (until) return { type: 'turn-withdrawn', message: unsent, until };
    if (erases) timeline.copyRows(() => true);
    const command = agent.commandIn(message);
    if (command?.name === 'retry') timeline.expectRetry();
    if (command?.name === 'title' && command.argument !== '') details.change({ isNamed: false });
    details.change({ sessionId: agent.sessionId });
    // Hermes reads a command or a report only if nothing else stands in it.
    const sent = command || isReport(message) ? message : changes.withUndoNote(message);
    if (sent !== message) timeline.attach(sent.attachments ?? []);
    // A message that is still in the outbox on disk would be sent again after a restart.
    save();
    beginChanges?.(message);
    return { type: 'send', message: sent };
  }

  #rewind(message: Message, turnId: string, agent: ChatAgent): Promise<void> {
    return agent.rewrite(async (process) => {
      await this.#rewinder.makeRoomFor(message, turnId, process);
      if (!agent.hasEnded) this.preparing = withoutRewind(message);
      return this.parts.timeline.foreignChange;
    });
  }
}

/** For a message whose rewind has been done, and that may have to be sent later. */
function withoutRewind({ replaces: _replaces, removes: _removes, ...message }: Message): Message {
  return message;
}
