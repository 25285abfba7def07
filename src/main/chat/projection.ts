// The one place that says what a chat is doing and what can be done in it.
import { compressCommand, erasureIn } from '#main/hermes/commands';
import type { Abilities, Activity, SessionFacts } from '#shared/chat';
import type { Turn } from '#shared/transcript/model';
import { nextMessage } from './machine';
import type { ChatState } from './machine-terms';
import type { Blocker } from './turn-slots';

export interface ChatFacts {
  state: ChatState;
  blocker: Blocker | null;
  session: SessionFacts;
  hasSession: boolean;
  /** False for a chat that Hermes can neither load nor copy, or that was deleted in Hermes. */
  canContinue: boolean;
  isDeleted: boolean;
  hasBackgroundWork: boolean;
  lastTurn: Turn | undefined;
}

export function activityOf({ state, blocker }: Pick<ChatFacts, 'state' | 'blocker'>): Activity {
  const { agent, turn, requests, questions, gateway } = state;
  if (questions.length > 0 || requests.some(({ expired }) => !expired)) return 'needs-you';
  if (turn) return turn.stoppingSince !== null ? 'stopping' : turn.isOurs ? 'summarising' : 'working';
  if (gateway === 'busy') return 'following';
  if (gateway === 'lost-turn') return 'turn-lost';
  if (agent.type === 'elsewhere') return agent.writer === 'server' ? 'working-on-server' : 'handed-over';
  if (agent.type === 'failed' || agent.type === 'lost') return 'failed';
  return nextMessage(state) ? (blocker ?? 'sending') : 'idle';
}

export function abilitiesOf(facts: ChatFacts): Abilities {
  const { state, session, hasSession, canContinue, isDeleted, hasBackgroundWork, lastTurn } = facts;
  const activity = activityOf(facts);
  const hasTurn = state.turn !== null || state.gateway === 'busy';
  const isAtRest = activity === 'idle' || activity === 'failed';
  const takesTurn = canContinue && (isAtRest || activity === 'handed-over');
  // A gateway's work outlasts its viewer.
  const wouldEndWork = hasBackgroundWork && !session.isViewer;
  // A compress or a reset that worked is confirmed anew each time.
  const isRepeatable = !!lastTurn?.prompt && (!erasureIn(lastTurn.prompt.text) || lastTurn.outcome.type === 'failed');
  return {
    send: canContinue,
    stop: hasTurn,
    steer: state.turn?.stoppingSince === null && session.commands.some(({ name }) => name === 'steer'),
    askAgain: takesTurn && isRepeatable,
    edit: takesTurn && lastTurn !== undefined,
    compact: isAtRest && lastTurn !== undefined,
    compress: isAtRest && lastTurn !== undefined && canContinue && compressCommand(session) !== undefined,
    fork: canContinue && hasSession && !hasTurn,
    chooseModel: !hasTurn,
    continueInTerminal: !hasTurn && activity !== 'working-on-server' && !isDeleted && !wouldEndWork,
    // Until an agent has said, images are taken.
    attachImages: session.takesImages || session.version === null,
  };
}
