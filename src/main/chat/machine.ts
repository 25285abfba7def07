import { type Message, RECONNECT_DELAYS_MS, type Unsent } from '#shared/chat';
import type { Failure } from '#shared/failure';
import { needsProvider } from '#shared/setup';
import type { TurnEnd } from '#shared/transcript/reducer';
import { isReport } from '#shared/work';
import { cancelAsking, closeAtTurnEnd, reactToAsking, withoutAgent, withoutExpired } from './asking';
import { chain, type ChatState, type Command, type Conditions, type Report, type Step } from './machine-terms';

/** An agent that lasted this long has recovered, and its next death starts the count again. */
const STABLE_AFTER_MS = 10_000;

/** What was unsent when the app last ran waits for the user's word. */
export function initialState(unsent: Message[]): ChatState {
  const outbox = unsent.map((message): Unsent => ({ message, state: 'held' }));
  const asked = { requests: [], questions: [] };
  return { agent: { type: 'none' }, turn: null, outbox, ...asked, gateway: null, attempts: 0, requeued: null };
}

export function step(state: ChatState, input: Command | Report, conditions: Conditions): Step {
  const { now, mayStart } = conditions;
  const [reacted, ...effects] = react(state, input, conditions);
  const left = effects.some(({ type }) => type === 'end-agent') ? withoutAgent(reacted) : reacted;
  return chain([left, ...effects], (next) => (mayStart ? advance(next, now) : [next]));
}

/** Whether the chat counts among those whose agent is starting or working. */
export function needsSlot({ agent, turn }: ChatState): boolean {
  return turn !== null || agent.type === 'starting';
}

export function isHeldByGateway({ gateway }: ChatState): boolean {
  return gateway === 'busy' || gateway === 'lost-turn';
}

function react(state: ChatState, event: Command | Report, { now, mayStart }: Conditions): Step {
  const { agent, turn, outbox } = state;
  switch (event.type) {
    case 'wanted':
      return agent.type === 'none' && mayStart ? spawn(state, now) : [state];
    case 'slot-freed':
      return [state];
    case 'submitted': {
      const gaveUp = agent.type === 'failed' || agent.type === 'lost';
      const added: Unsent = { message: event.message, state: 'waiting' };
      const queued = releaseReports({ ...state, outbox: [...outbox, added] });
      return [{ ...queued, agent: gaveUp ? { type: 'none' } : agent, attempts: 0 }];
    }
    case 'salvaged':
      return [{ ...state, outbox: [...initialState(event.messages).outbox, ...outbox] }];
    case 'taken-back':
      return [{ ...state, outbox: outbox.filter(({ message }) => !event.messageIds.includes(message.id)) }];
    case 'moved': {
      const listed = outbox.filter(({ message }) => !isReport(message));
      const from = listed.findIndex(({ message }) => message.id === event.messageId);
      const [moved, other] = [listed[from], listed[from + event.by]];
      if (!moved || !other) return [state];
      return [{ ...state, outbox: outbox.with(outbox.indexOf(moved), other).with(outbox.indexOf(other), moved) }];
    }
    case 'resumed': {
      const gaveUp = agent.type === 'failed' || agent.type === 'lost';
      return [{ ...mark(state, 'held', 'waiting'), agent: gaveUp ? { type: 'none' } : agent }];
    }
    case 'stop': {
      if (!turn && state.gateway === 'busy') return [state, { type: 'cannot-stop' }];
      if (!turn || turn.stoppingSince !== null) return [state];
      const stopping = { ...releaseReports(mark(state, 'waiting', 'held')), turn: { ...turn, stoppingSince: now } };
      return chain([stopping, { type: 'cancel' }], cancelAsking);
    }
    case 'answered':
    case 'dismissed':
    case 'asked':
    case 'request-expired':
    case 'questioned':
    case 'settled':
      return reactToAsking(state, event, now);
    case 'gateway':
      return [state.gateway === event.state ? state : { ...state, gateway: event.state }];
    case 'turn-ended':
      return turn ? turnEnded(state, turn.id, event, now) : [state];
    case 'turn-withdrawn': {
      if (turn?.id !== event.message.id) return [state];
      const back: ChatState = {
        ...state,
        turn: null,
        outbox: [{ message: event.message, state: 'waiting' }, ...outbox],
      };
      if (event.until === 'free') return [back, { type: 'drop-turn' }];
      if (event.until === 'edited') {
        const held = mark({ ...state, turn: null }, 'waiting', 'held');
        return [
          { ...held, outbox: [{ message: event.message, state: 'returned' }, ...held.outbox] },
          { type: 'drop-turn' },
        ];
      }
      if (event.until === 'resumed') return [mark(back, 'waiting', 'held'), { type: 'drop-turn' }];
      return chain([back, { type: 'drop-turn' }], (next) => respawn(next, now));
    }
    case 'start-cancelled':
      if (agent.type !== 'starting' && agent.type !== 'waiting') return [state];
      return [{ ...mark(state, 'waiting', 'returned'), agent: { type: 'none' }, attempts: 0 }, { type: 'end-agent' }];
    case 'restart': {
      if (agent.type === 'elsewhere') return [state];
      if (!mayStart)
        return [
          { ...state, agent: { type: 'none' } },
          { type: 'end-agent', forced: true },
        ];
      // A gateway goes on with the turn when its viewer ends.
      const type = state.gateway && turn?.stoppingSince === null ? 'cut' : 'stopped';
      return chain(endTurn({ ...state, attempts: 0 }, { outcome: { type } }), (next) => respawn(next, now));
    }
    case 'retire':
      return turn ? [state] : [{ ...state, agent: { type: 'none' } }, { type: 'end-agent' }];
    case 'handed-over':
      return chain(endTurn(state, { outcome: { type: 'cut' } }), (next) => [
        // Behind a turn on the server, a message simply waits its turn.
        {
          ...(event.writer === 'server' ? next : mark(next, 'waiting', 'held')),
          agent: { type: 'elsewhere', writer: event.writer },
        },
        { type: 'end-agent' },
      ]);
    case 'handed-back':
      return agent.type === 'elsewhere' ? [{ ...state, agent: { type: 'none' } }] : [state];
    case 'spawned':
      if (agent.type !== 'starting') return [state];
      if (event.loadLosesData && !nextMessage(state)) return [{ ...state, agent: { type: 'parked' } }];
      return [{ ...state, agent: { ...agent, phase: 'authenticating' } }, { type: 'open-session' }];
    case 'phase':
      return agent.type === 'starting' ? [{ ...state, agent: { ...agent, phase: event.phase } }] : [state];
    case 'ready': {
      const gateway = event.isViewer ? (state.gateway ?? 'free') : null;
      if (agent.type !== 'starting') return [state];
      return [{ ...releaseReports(state), agent: { type: 'ready', since: now }, gateway }];
    }
    case 'start-failed': {
      if (agent.type !== 'starting') return [state];
      if (agent.attempt && event.failure.kind !== 'not-restored') return backOff(state, event.failure);
      // The provider form is about to mend this one, and the message then goes as it is.
      const unsent = needsProvider(event.failure) ? 'held' : 'returned';
      return [
        { ...mark(state, 'waiting', unsent), agent: { type: 'failed', failure: event.failure } },
        { type: 'end-agent' },
      ];
    }
    case 'died': {
      if (agent.type === 'parked') return [{ ...state, agent: { type: 'none' } }, { type: 'end-agent' }];
      if (agent.type !== 'ready') return [state];
      const attempts = now - agent.since >= STABLE_AFTER_MS ? 0 : state.attempts;
      const outcome = { type: turn?.stoppingSince ? 'stopped' : 'cut' } as const;
      const end = { outcome, note: outcome.type === 'cut' ? event.failure.cause : undefined };
      return chain(endTurn({ ...state, attempts }, end), (next) => backOff(next, event.failure));
    }
    case 'reconnect':
      if (agent.type !== 'waiting') return [state];
      return mayStart ? spawn(state, now, agent.attempt) : [{ ...state, agent: { type: 'none' } }];
  }
}

/** Moves the next message along as far as the agent allows. */
function advance(state: ChatState, now: number): Step {
  const next = nextMessage(state);
  if (!next || state.turn) return [state];
  switch (state.agent.type) {
    case 'none':
      return spawn(state, now);
    case 'parked':
      return [{ ...state, agent: { type: 'starting', phase: 'authenticating', since: now } }, { type: 'open-session' }];
    case 'ready': {
      if (isHeldByGateway(state)) return [state];
      const outbox = state.outbox.filter((unsent) => unsent !== next);
      const turn = { id: next.message.id, isOurs: next.message.ours ?? false, stoppingSince: null };
      return [
        { ...withoutExpired(state), outbox, turn },
        { type: 'prompt', message: next.message },
      ];
    }
    default:
      return [state];
  }
}

function turnEnded(
  state: ChatState,
  turnId: string,
  event: Extract<Report, { type: 'turn-ended' }>,
  now: number,
): Step {
  const message = event.neverRan;
  const sendAgain = message && event.end.outcome.type !== 'stopped' && state.requeued !== turnId;
  const unheard = (event.end.unheard ?? []).map((text, index): Unsent => ({
    message: { id: `${turnId}-guidance-${index}`, text },
    state: state.turn?.stoppingSince ? 'held' : 'waiting',
  }));
  const ended: Step = sendAgain
    ? [
        { ...state, turn: null, requeued: message.id, outbox: [{ message, state: 'waiting' }, ...state.outbox] },
        { type: 'drop-turn' },
      ]
    : endTurn(unheard.length > 0 ? { ...state, outbox: [...unheard, ...state.outbox] } : state, event.end);
  return event.needsRestart ? chain(ended, (next) => respawn(next, now)) : ended;
}

function endTurn(state: ChatState, end: TurnEnd): Step {
  if (!state.turn) return [state];
  // Stop held the queue when it was pressed; what was sent after that is meant to go next.
  const goOn = end.outcome.type === 'done' || state.turn.stoppingSince !== null;
  const closed = closeAtTurnEnd(state, end.outcome.type === 'stopped' ? 'stopped' : 'expired');
  return chain(closed, (next) => [
    { ...(goOn ? next : mark(next, 'waiting', 'held')), turn: null },
    { type: 'end-turn', end },
  ]);
}

function spawn(state: ChatState, now: number, attempt?: number): Step {
  return [{ ...state, agent: { type: 'starting', phase: 'spawning', since: now, attempt } }, { type: 'spawn' }];
}

function respawn(state: ChatState, now: number): Step {
  return chain([state, { type: 'end-agent', forced: true }], (next) => spawn(next, now));
}

function backOff(state: ChatState, failure: Failure): Step {
  const delay = RECONNECT_DELAYS_MS[state.attempts];
  if (delay === undefined)
    return [{ ...mark(state, 'waiting', 'held'), agent: { type: 'lost', failure } }, { type: 'end-agent' }];
  const attempt = state.attempts + 1;
  return [
    { ...state, attempts: attempt, agent: { type: 'waiting', attempt, failure } },
    { type: 'end-agent' },
    { type: 'wake', afterMs: delay, input: { type: 'reconnect' } },
  ];
}

export function nextMessage({ outbox }: ChatState): Unsent | undefined {
  return outbox.find(({ state }) => state === 'waiting');
}

function mark(chat: ChatState, from: Unsent['state'], to: Unsent['state']): ChatState {
  if (!chat.outbox.some(({ state }) => state === from)) return chat;
  const outbox = chat.outbox.map((unsent): Unsent => {
    if (unsent.state !== from) return unsent;
    return { ...unsent, state: to === 'returned' && isReport(unsent.message) ? 'held' : to };
  });
  return { ...chat, outbox };
}

/** A report of background work needs no word from the user. It is held only until Hermes may be able to take it. */
function releaseReports(chat: ChatState): ChatState {
  const isDue = ({ message, state }: Unsent): boolean => state === 'held' && isReport(message);
  if (!chat.outbox.some(isDue)) return chat;
  return { ...chat, outbox: chat.outbox.map((unsent) => (isDue(unsent) ? { ...unsent, state: 'waiting' } : unsent)) };
}
