import type { AgentEvent } from '#main/hermes/acp/agent-event';
import { lostTurnsIn } from '#main/hermes/gateway';
import { keyTurns } from '#main/hermes/history/turns';
import { isRewrittenByLoad } from '#main/hermes/quirks';
import type { Notice } from '#shared/chat';
import type { TurnEvent } from '#shared/transcript/reducer';
import type { WorkOwner } from './agent-work';
import { type AgentOwner, ChatAgent } from './chat-agent';
import type { ChatDetails } from './chat-details';
import type { ChatSession } from './chat-session';
import type { ChatContext } from './context';
import type { GatewayFollower } from './gateway-follower';
import type { Report } from './machine-terms';
import type { Timeline } from './timeline/timeline';
import { TurnCosts } from './turn-costs';

interface Parts {
  context: ChatContext;
  details: ChatDetails;
  timeline: Timeline;
  session: ChatSession;
  gateway: GatewayFollower;
  signal: AbortSignal;
  report: (report: Report) => void;
  notify: (notice: Notice) => void;
  /** Runs work that may fail to write the store, and tells the user if it does. */
  attempt: (work: () => void) => void;
  save: () => void;
  moveToCopy: AgentOwner['moveToCopy'];
  readAfterLoad: () => Promise<void>;
  work: WorkOwner;
  onBackgroundWorkEnded: () => void;
}

/** Holds the one agent that a chat has at a time, and takes what it says to the part of the chat that it concerns. */
export class AgentSeat {
  agent: ChatAgent | null = null;
  /** Settles once no earlier agent's process is left. */
  lastGone: Promise<void> = Promise.resolve();
  readonly #costs: TurnCosts;

  constructor(private readonly parts: Parts) {
    this.#costs = new TurnCosts(parts.timeline);
  }

  spawn(): void {
    const { context, details, timeline, session, gateway, signal, report, notify, attempt } = this.parts;
    this.agent = new ChatAgent(context, {
      describe: () => details.complete(signal),
      needsCopy: () => details.needsCopy(),
      moveToCopy: this.parts.moveToCopy,
      choicesToRestore: (isKept) => session.takeToRestore(isKept),
      report,
      onFolder: (folder) => details.change({ folder }),
      onAgentEvent: (event) => attempt(() => this.#take(event)),
      onTrouble: (failure) => notify({ type: 'trouble', failure }),
      work: this.parts.work,
      onBackgroundWorkEnded: this.parts.onBackgroundWorkEnded,
      beforeLoad: () => {
        timeline.copyRows(isRewrittenByLoad);
        this.parts.save();
      },
      dropUnstoredSession: async () => {
        if (!(await details.wasNeverStored(signal))) return false;
        details.change({ sessionId: null });
        timeline.forgetSession();
        return true;
      },
      afterLoad: async (replay) => {
        await this.parts.readAfterLoad();
        await gateway.check();
        timeline.showFallback(() => keyTurns(replay()));
        return timeline.foreignChange;
      },
    });
    this.agent.spawn(this.lastGone);
  }

  end(): void {
    const ending = this.agent?.end();
    this.agent = null;
    this.parts.gateway.agentEnded();
    if (ending) this.lastGone = Promise.all([this.lastGone, ending]).then(() => undefined);
  }

  apply(event: TurnEvent): void {
    if (this.agent?.isViewer && !this.agent.isPrompting) this.parts.gateway.hear(event);
    else this.parts.timeline.apply(event, Date.now());
  }

  #take(event: AgentEvent): void {
    const { details, session, gateway, report, notify } = this.parts;
    switch (event.type) {
      case 'turn':
        return this.apply(event.event);
      case 'permission':
        return report({ type: 'asked', request: event.request });
      case 'question':
        return report({ type: 'questioned', question: event.question });
      case 'withdrawn':
        return report({ type: 'settled', id: event.id });
      case 'remark':
        return lostTurnsIn(event.text).length > 0 ? void gateway.check() : notify(event);
      case 'trouble':
        return notify(event);
      case 'spent':
        return this.#costs.add(event);
      case 'title':
        return details.takeTitle(event.title);
      case 'facts':
        return session.learn(event.facts);
    }
  }
}
