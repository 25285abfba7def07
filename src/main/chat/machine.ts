import {
  type AgentStatus,
  type Message,
  type OtherWriter,
  type PermissionRequest,
  RECONNECT_DELAYS_MS,
  type StartPhase,
  type Unsent,
} from '#shared/chat';
import type { Failure } from '#shared/failure';
import type { TurnEnd, Verdict } from '#shared/transcript/reducer';

export interface ChatState {
  agent: AgentStatus;
  /** The turn itself is in the timeline. `isOurs` is set where the app wrote its prompt. */
  turn: { id: string; isOurs: boolean; stoppingSince: number | null } | null;
  outbox: Unsent[];
  requests: PermissionRequest[];
  /** Reconnects since the agent last proved stable, so that one that keeps dying is given up on. */
  attempts: number;
  /** The message that went back into the outbox after Hermes queued it. Each gets one such second chance. */
  requeued: string | null;
}

/** What someone wants done. The machine ignores one that does not apply. */
export type Command =
  /** The user is about to need an agent. */
  | { type: 'wanted' }
  | { type: 'taken-back'; messageIds: string[] }
  | { type: 'moved'; messageId: string; by: 1 | -1 }
  | { type: 'resumed' }
  | { type: 'stop' }
  | { type: 'answered'; requestId: string; optionId: string }
  | { type: 'dismissed' }
  | { type: 'start-cancelled' }
  | { type: 'restart' }
  | { type: 'retire' }
  /** Ends the wait before the next reconnect. */
  | { type: 'reconnect' };

/** What has happened. The machine has to take it. */
export type Report =
  /** The message is in the outbox on disk. */
  | { type: 'submitted'; message: Message }
  /** Messages and guidance that never reached the model, from a turn that its agent did not end. */
  | { type: 'salvaged'; messages: Message[] }
  | { type: 'handed-over'; writer: OtherWriter }
  | { type: 'handed-back' }
  | { type: 'slot-freed' }
  | { type: 'spawned'; loadLosesData: boolean }
  | { type: 'phase'; phase: StartPhase }
  | { type: 'ready' }
  | { type: 'start-failed'; failure: Failure }
  | { type: 'died'; failure: Failure }
  | { type: 'asked'; request: PermissionRequest }
  | { type: 'request-expired'; requestId: string }
  /** Its prompt was not sent. The message waits for the user's word, or for a new agent. */
  | { type: 'turn-withdrawn'; message: Message; until: 'resumed' | 'restarted' }
  /** `neverRan` is the turn's message, where Hermes only queued it. */
  | { type: 'turn-ended'; end: TurnEnd; needsRestart: boolean; neverRan?: Message };

export interface Conditions {
  now: number;
  /** False while other chats have all the room, or another window has this session. */
  mayStart: boolean;
}

export type Effect =
  | { type: 'spawn' }
  | { type: 'open-session' }
  /** `forced` is a restart that the user did not ask for, of which they should be told what it dropped. */
  | { type: 'end-agent'; forced?: boolean }
  | { type: 'prompt'; message: Message }
  | { type: 'cancel' }
  | { type: 'end-turn'; end: TurnEnd }
  | { type: 'drop-turn' }
  | { type: 'answer'; request: PermissionRequest; optionId: string | null; verdict: Verdict }
  /** A delay and not a time, so that a step of the clock does not move it. */
  | { type: 'wake'; afterMs: number; input: Command | Report };

export type Step = [ChatState, ...Effect[]];

/** An agent that lasted this long has recovered, and its next death starts the count again. */
const STABLE_AFTER_MS = 10_000;

/** What was unsent when the app last ran waits for the user's word. */
export function initialState(unsent: Message[]): ChatState {
  const outbox = unsent.map((message): Unsent => ({ message, state: 'held' }));
  return { agent: { type: 'none' }, turn: null, outbox, requests: [], attempts: 0, requeued: null };
}

export function step(state: ChatState, input: Command | Report, conditions: Conditions): Step {
  const { now, mayStart } = conditions;
  return chain(react(state, input, conditions), (next) => (mayStart ? advance(next, now) : [next]));
}

/** Whether the chat counts among those whose agent is starting or working. */
export function needsSlot({ agent, turn }: ChatState): boolean {
  return turn !== null || agent.type === 'starting';
}

function react(state: ChatState, event: Command | Report, { now, mayStart }: Conditions): Step {
  const { agent, turn, outbox, requests } = state;
  switch (event.type) {
    case 'wanted':
      return agent.type === 'none' && mayStart ? spawn(state, now) : [state];
    case 'slot-freed':
      return [state];
    case 'submitted': {
      const gaveUp = agent.type === 'failed' || agent.type === 'lost';
      const added: Unsent = { message: event.message, state: 'waiting' };
      return [{ ...state, outbox: [...outbox, added], agent: gaveUp ? { type: 'none' } : agent, attempts: 0 }];
    }
    case 'salvaged':
      return [{ ...state, outbox: [...initialState(event.messages).outbox, ...outbox] }];
    case 'taken-back':
      return [{ ...state, outbox: outbox.filter(({ message }) => !event.messageIds.includes(message.id)) }];
    case 'moved': {
      const from = outbox.findIndex(({ message }) => message.id === event.messageId);
      const [moved, other] = [outbox[from], outbox[from + event.by]];
      return moved && other ? [{ ...state, outbox: outbox.with(from, other).with(from + event.by, moved) }] : [state];
    }
    case 'resumed': {
      const gaveUp = agent.type === 'failed' || agent.type === 'lost';
      return [{ ...mark(state, 'held', 'waiting'), agent: gaveUp ? { type: 'none' } : agent }];
    }
    case 'stop': {
      if (!turn || turn.stoppingSince !== null) return [state];
      const stopping = { ...mark(state, 'waiting', 'held'), turn: { ...turn, stoppingSince: now } };
      return chain([stopping, { type: 'cancel' }], (next) => closeRequests(next, 'stopped'));
    }
    case 'answered': {
      const request = requests.find(({ id, expired }) => id === event.requestId && !expired);
      const option = request?.options.find(({ id }) => id === event.optionId);
      if (!request || !option) return [state];
      return [
        { ...state, requests: requests.filter((other) => other !== request) },
        { type: 'answer', request, optionId: option.id, verdict: option.allows ? 'allowed' : 'denied' },
      ];
    }
    case 'dismissed':
      return [withoutExpired(state)];
    case 'asked': {
      const { request } = event;
      if (turn && turn.stoppingSince !== null)
        return [state, { type: 'answer', request, optionId: null, verdict: 'stopped' }];
      return [
        { ...state, requests: [...withoutExpired(state).requests, request] },
        { type: 'wake', afterMs: request.expiresAt - now, input: { type: 'request-expired', requestId: request.id } },
      ];
    }
    case 'request-expired': {
      const request = requests.find(({ id, expired }) => id === event.requestId && !expired);
      return request ? expire(state, request) : [state];
    }
    case 'turn-ended':
      return turn ? turnEnded(state, turn.id, event, now) : [state];
    case 'turn-withdrawn': {
      if (turn?.id !== event.message.id) return [state];
      const back: ChatState = {
        ...state,
        turn: null,
        outbox: [{ message: event.message, state: 'waiting' }, ...outbox],
      };
      if (event.until === 'resumed') return [mark(back, 'waiting', 'held'), { type: 'drop-turn' }];
      return chain([back, { type: 'drop-turn' }], (next) => respawn(next, now));
    }
    case 'start-cancelled':
      if (agent.type !== 'starting' && agent.type !== 'waiting') return [state];
      return [{ ...mark(state, 'waiting', 'returned'), agent: { type: 'none' }, attempts: 0 }, { type: 'end-agent' }];
    case 'restart':
      if (agent.type === 'elsewhere') return [state];
      if (!mayStart)
        return [
          { ...state, agent: { type: 'none' } },
          { type: 'end-agent', forced: true },
        ];
      return chain(endTurn({ ...state, attempts: 0 }, { outcome: { type: 'stopped' } }), (next) => respawn(next, now));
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
    case 'ready':
      return agent.type === 'starting' ? [{ ...state, agent: { type: 'ready', since: now } }] : [state];
    case 'start-failed': {
      if (agent.type !== 'starting') return [state];
      if (agent.attempt && event.failure.kind !== 'not-restored') return backOff(state, event.failure);
      // The model picker is about to mend this one, and the message then goes as it is.
      const unsent = event.failure.kind === 'no-provider' ? 'held' : 'returned';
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
  const closed = closeRequests(state, end.outcome.type === 'stopped' ? 'stopped' : 'expired');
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

/** An expired request stays on screen with dead buttons, so that the user sees what they missed. */
function expire(state: ChatState, request: PermissionRequest): Step {
  const requests = state.requests.map((other) => (other === request ? { ...request, expired: true } : other));
  return [
    { ...state, requests },
    { type: 'answer', request, optionId: null, verdict: 'expired' },
  ];
}

function closeRequests(state: ChatState, verdict: 'stopped' | 'expired'): Step {
  const open = state.requests.filter(({ expired }) => !expired);
  if (open.length === 0) return [state];
  const requests = verdict === 'stopped' ? [] : state.requests.map((request) => ({ ...request, expired: true }));
  return [
    { ...state, requests },
    ...open.map((request): Effect => ({ type: 'answer', request, optionId: null, verdict })),
  ];
}

function withoutExpired(state: ChatState): ChatState {
  if (!state.requests.some(({ expired }) => expired)) return state;
  return { ...state, requests: state.requests.filter(({ expired }) => !expired) };
}

export function nextMessage({ outbox }: ChatState): Unsent | undefined {
  return outbox.find(({ state }) => state === 'waiting');
}

function mark(chat: ChatState, from: Unsent['state'], to: Unsent['state']): ChatState {
  if (!chat.outbox.some(({ state }) => state === from)) return chat;
  return { ...chat, outbox: chat.outbox.map((unsent) => (unsent.state === from ? { ...unsent, state: to } : unsent)) };
}

function chain([state, ...effects]: Step, then: (state: ChatState) => Step): Step {
  const [next, ...more] = then(state);
  return [next, ...effects, ...more];
}
