import type { TurnEnd } from '#shared/transcript/reducer';
import { emptyReply, errorOnStderr, explainError } from '../failures';
import { lostTurnsIn } from '../gateway';
import { isInterruptNotice, type Quirks } from '../quirks';

/** What came over the wire between a prompt and its answer. */
export interface Heard {
  chunks: number;
  lastChunk: string;
  /** The rest of the message that the last chunk belongs to, where the agent says which that is. */
  beforeLastChunk: string;
  hadText: boolean;
  hadTools: boolean;
  queued: boolean;
  cancelled: boolean;
  /** stderr and stray stdout. */
  output: string[];
}

export type Answer = { stopReason: string; tokens: number | undefined } | { error: string };

export interface Verdict {
  end: TurnEnd;
  /** This process would spoil the next prompt: queue it for ever, fail it, or put a stopped one in front of it. */
  needsRestart: boolean;
  /** False if Hermes queued the prompt instead, so that sending it to a new process cannot run it twice. */
  ran: boolean;
  /** The turns that a gateway has lost. It takes no prompt until they are discarded. */
  lostTurns?: string[];
  /** Set where the prompt was a command that switched the model. */
  modelId?: string;
}

const ERROR_REPLY =
  /^\s*(?:API call failed after \d+ retries:|Billing or credits exhausted:|HTTP \d{3}(?::| —) |Error: )/;

/** Releases after 0.20 explain a failure in a sentence of their own, and put the raw error under it. */
const EXPLAINED_ERROR = /\S\n\nProvider said: \S|^\s*Hermes is not connected to any AI provider/;

/** Shorter text can be repeated by chance. */
const REWRITTEN_FROM_CHARS = 16;

/** Hermes ends nearly everything as `end_turn`, so how a turn went has to be read from all that it sent. */
export function judgeTurn(heard: Heard, answer: Answer, quirks: Quirks): Verdict {
  if (heard.queued && !heard.hadText && !heard.hadTools) {
    const failure = explainError('It queued the message behind a turn that never ended.');
    return {
      end: { outcome: heard.cancelled ? { type: 'stopped' } : { type: 'failed', failure } },
      needsRestart: true,
      ran: false,
    };
  }
  // From 0.17, Stop during a tool call causes such an error.
  if ('error' in answer && quirks.jamsOnError) return { end: howItEnded(heard, answer), needsRestart: true, ran: true };
  // A cancel that crossed the end of the turn reached an idle agent, which fails its next prompt for it.
  const cancelLingers =
    heard.cancelled &&
    quirks.keepsCancel &&
    ('error' in answer || answer.stopReason !== 'cancelled' || quirks.repeatsStoppedPrompt);
  return { end: howItEnded(heard, answer), needsRestart: cancelLingers, ran: true };
}

/** A gateway says outright how a turn ended, and no turn spoils its viewer. */
export function judgeViewedTurn(heard: Heard, answer: Answer): Verdict {
  const sound = { needsRestart: false, ran: true };
  if (!('error' in answer)) return { ...sound, end: howItEnded(heard, answer, false) };
  const { error } = answer;
  const cut = { outcome: { type: 'cut' }, note: "Hermes's gateway stopped during this turn." } as const;
  if (error.startsWith('unknown_execution'))
    return { ...sound, end: cut, ran: !error.includes('nothing was submitted'), lostTurns: lostTurnsIn(error) };
  // A new viewer starts the gateway again, which then knows what became of the turn.
  if (error.startsWith('Gateway disconnected')) return { ...sound, end: cut, needsRestart: true };
  if (error === 'session_replay_gap') return { ...sound, end: { outcome: { type: 'cut' } } };
  return { ...sound, end: howItEnded(heard, answer) };
}

/** `mayHideFailure` is whether the agent ends a turn that failed as it does any other. */
function howItEnded(heard: Heard, answer: Answer, mayHideFailure = true): TurnEnd {
  if ('error' in answer) {
    if (heard.cancelled) return { outcome: { type: 'stopped' } };
    if (answer.error !== 'admitted_turn_failed')
      return { outcome: { type: 'failed', failure: explainError(answer.error) } };
    // The cause comes whole, after any words of the model.
    const hasCause = heard.beforeLastChunk === '' || /^\n\n\S.*[.:] /.test(heard.lastChunk);
    return heard.hadText && hasCause ? failedByReply(heard) : { outcome: { type: 'failed', failure: NO_CAUSE } };
  }
  const { stopReason, tokens } = answer;
  if (stopReason === 'cancelled') {
    const retract = isInterruptNotice(heard.lastChunk) ? heard.lastChunk : undefined;
    return { outcome: { type: 'stopped' }, tokens, retract };
  }
  // The model's words are streamed and cost tokens; Hermes's report of an error is one chunk and costs none.
  const isSuspect = mayHideFailure && tokens === undefined;
  if (
    isSuspect &&
    ((heard.chunks === 1 && ERROR_REPLY.test(heard.lastChunk)) ||
      (heard.beforeLastChunk === '' && EXPLAINED_ERROR.test(heard.lastChunk)))
  )
    return failedByReply(heard);
  const logged = isSuspect ? errorOnStderr(heard.output) : null;
  if (logged) return { outcome: { type: 'failed', failure: explainError(logged) } };
  if (!heard.hadText && !heard.hadTools) {
    return { outcome: { type: 'failed', failure: stopReason === 'refusal' ? REFUSED : emptyReply(heard.output) } };
  }
  return {
    outcome: stopReason === 'end_turn' ? { type: 'done' } : { type: 'done', finishReason: stopReason },
    tokens,
    note: heard.hadText ? undefined : 'Hermes ended the turn without a reply.',
    ...rewriteIn(heard),
  };
}

function failedByReply({ lastChunk }: Heard): TurnEnd {
  return { outcome: { type: 'failed', failure: explainError(lastChunk) }, retract: lastChunk };
}

/** Where a plugin has changed a reply, all of it comes again, as one more chunk of the same message. */
function rewriteIn({ beforeLastChunk, lastChunk }: Heard): Pick<TurnEnd, 'retract' | 'rewritten'> {
  const streamed = beforeLastChunk.trim();
  const isRewrite =
    streamed.length >= REWRITTEN_FROM_CHARS && lastChunk.trim() !== streamed && lastChunk.includes(streamed);
  return isRewrite ? { retract: beforeLastChunk + lastChunk, rewritten: lastChunk.trim() } : {};
}

const NO_CAUSE = {
  kind: 'provider',
  cause: 'The turn failed, and Hermes gave no reason.',
  remedy: "Retry. If it fails again, `logs/agent.log` in Hermes's folder says why.",
} as const;

const REFUSED = {
  kind: 'refused',
  cause: 'Hermes refused the message, as it does when it no longer has the chat.',
  remedy: 'Retry, or start a new chat.',
} as const;
