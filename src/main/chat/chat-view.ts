import { isDeepStrictEqual } from 'node:util';
import { type ChatView, type Editing, NO_ABILITIES, type Notice } from '#shared/chat';
import type { Changes } from './changes/changes';
import type { ChatDetails } from './chat-details';
import type { ChatSaver } from './chat-saver';
import type { ChatSession } from './chat-session';
import type { ChatWork } from './chat-work';
import { editingOf } from './editing';
import type { GatewayFollower } from './gateway-follower';
import { abilitiesOf, activityOf, type ChatFacts } from './projection';
import type { Timeline } from './timeline/timeline';

interface Parts {
  details: ChatDetails;
  timeline: Pick<Timeline, 'status' | 'cutBefore'>;
  gateway: Pick<GatewayFollower, 'transcript'>;
  session: Pick<ChatSession, 'facts'>;
  saver: Pick<ChatSaver, 'editedTurn'>;
  work: Pick<ChatWork, 'view'>;
  changes: Pick<Changes, 'view'>;
}

/** What the chat itself holds, and not one of its parts. */
type Own = Pick<ChatFacts, 'state' | 'blocker' | 'hasBackgroundWork'> & { notice: Notice | null };

/** Puts a chat's view together from its parts. What it works out keeps its identity while it stays the same. */
export class ViewBuilder {
  #can = NO_ABILITIES;
  #editing: Editing | null = null;

  constructor(private readonly parts: Parts) {}

  build({ notice, ...own }: Own): ChatView {
    const { details, timeline, gateway, saver, work, changes } = this.parts;
    const session = this.parts.session.facts;
    const { entry, source, canContinue, isDeleted, copy } = details;
    const { id, sessionId, title, folder } = entry;
    const { turns, open } = gateway.transcript;
    const { agent, outbox, requests, questions, turn } = own.state;

    const facts = { ...own, session, hasSession: sessionId !== null, canContinue, isDeleted, lastTurn: turns.at(-1) };
    const can = abilitiesOf(facts);
    if (!isDeepStrictEqual(can, this.#can)) this.#can = can;
    const { editedTurn } = saver;
    const offered = agent.type === 'ready' ? session : null;
    const editing = editedTurn ? editingOf(editedTurn, timeline.cutBefore(editedTurn), offered) : null;
    if (!isDeepStrictEqual(editing, this.#editing)) this.#editing = editing;

    const about = { id, sessionId, title, folder, source, isDeleted, copy, session };
    const doing = { activity: activityOf(facts), can: this.#can, agent, stoppingSince: turn?.stoppingSince ?? null };
    const waiting = { editing: this.#editing, outbox, requests, questions, notice };
    return {
      ...about,
      ...doing,
      ...waiting,
      history: timeline.status,
      work: work.view,
      changes: changes.view,
      turns,
      open,
    };
  }
}
