import type { TurnEnd } from '#shared/transcript/reducer';
import { emptyReply, errorOnStderr, explainError } from '../failures';
import { isInterruptNotice, type Quirks } from '../quirks';

/** What came over the wire between a prompt and its answer. */
export interface Heard {
  chunks: number;
  lastChunk: string;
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
  /** Set where the prompt was a command that switched the model. */
  modelId?: string;
}

const ERROR_REPLY =
  /^\s*(?:API call failed after \d+ retries:|Billing or credits exhausted:|HTTP \d{3}(?::| —) |Error: )/;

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
  // An error leaves Hermes's "running" flag set. From 0.17, Stop during a tool call causes one.
  if ('error' in answer) return { end: howItEnded(heard, answer), needsRestart: true, ran: true };
  // A cancel that crossed the end of the turn reached an idle agent, which fails its next prompt for it.
  const cancelLingers = heard.cancelled && (answer.stopReason !== 'cancelled' || quirks.repeatsStoppedPrompt);
  return { end: howItEnded(heard, answer), needsRestart: cancelLingers, ran: true };
}

function howItEnded(heard: Heard, answer: Answer): TurnEnd {
  if ('error' in answer) {
    return { outcome: heard.cancelled ? { type: 'stopped' } : { type: 'failed', failure: explainError(answer.error) } };
  }
  const { stopReason, tokens } = answer;
  if (stopReason === 'cancelled') {
    const retract = isInterruptNotice(heard.lastChunk) ? heard.lastChunk : undefined;
    return { outcome: { type: 'stopped' }, tokens, retract };
  }
  // The model's words are streamed and cost tokens; Hermes's report of an error is one chunk and costs none.
  if (tokens === undefined && heard.chunks === 1 && ERROR_REPLY.test(heard.lastChunk)) {
    return { outcome: { type: 'failed', failure: explainError(heard.lastChunk) }, retract: heard.lastChunk };
  }
  const logged = tokens === undefined ? errorOnStderr(heard.output) : null;
  if (logged) return { outcome: { type: 'failed', failure: explainError(logged) } };
  if (!heard.hadText && !heard.hadTools) {
    return { outcome: { type: 'failed', failure: stopReason === 'refusal' ? REFUSED : emptyReply(heard.output) } };
  }
  return {
    outcome: stopReason === 'end_turn' ? { type: 'done' } : { type: 'done', finishReason: stopReason },
    tokens,
    note: heard.hadText ? undefined : 'Hermes ended the turn without a reply.',
  };
}

const REFUSED = {
  kind: 'refused',
  cause: 'Hermes refused the message, as it does when it no longer has the session.',
  remedy: 'Retry, or start a new chat.',
} as const;
