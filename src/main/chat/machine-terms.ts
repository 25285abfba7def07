// What a chat's machine holds, takes and gives.
import type { AgentStatus, Message, OtherWriter, PermissionRequest, Question, StartPhase, Unsent } from '#shared/chat';
import type { Failure } from '#shared/failure';
import type { TurnEnd, Verdict } from '#shared/transcript/reducer';

/** `busy` is a turn that our agent did not send. */
type GatewayState = 'free' | 'busy' | 'lost-turn';

export interface ChatState {
  agent: AgentStatus;
  /** The turn itself is in the timeline. `isOurs` is set where the app wrote its prompt. */
  turn: { id: string; isOurs: boolean; stoppingSince: number | null } | null;
  outbox: Unsent[];
  requests: PermissionRequest[];
  questions: Question[];
  /** Null unless the agent is a viewer. Only a gateway that is `free` is sent a message. */
  gateway: GatewayState | null;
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
  | { type: 'answered'; requestId: string; optionId: string; reason?: string }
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
  | { type: 'ready'; isViewer?: boolean }
  | { type: 'start-failed'; failure: Failure }
  | { type: 'died'; failure: Failure }
  | { type: 'asked'; request: PermissionRequest }
  | { type: 'request-expired'; requestId: string }
  | { type: 'questioned'; question: Question }
  /** A request or a question that the agent no longer waits on. */
  | { type: 'settled'; id: string }
  | { type: 'gateway'; state: GatewayState }
  /** Its prompt was not sent. The message waits for the user's word, for a new agent or for the gateway, or goes back to the composer. */
  | { type: 'turn-withdrawn'; message: Message; until: 'resumed' | 'restarted' | 'free' | 'edited' }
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
  | { type: 'answer'; request: PermissionRequest; optionId: string | null; verdict: Verdict; reason?: string }
  | { type: 'cancel-question'; id: string }
  /** The user asked to stop a turn that our agent cannot reach. */
  | { type: 'cannot-stop' }
  /** A delay and not a time, so that a step of the clock does not move it. */
  | { type: 'wake'; afterMs: number; input: Command | Report };

export type Step = [ChatState, ...Effect[]];

export function chain([state, ...effects]: Step, then: (state: ChatState) => Step): Step {
  const [next, ...more] = then(state);
  return [next, ...effects, ...more];
}
