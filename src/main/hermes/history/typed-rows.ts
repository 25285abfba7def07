// A later Hermes names in `display_kind` each row that is neither a prompt nor a reply.

import type { Outcome } from '#shared/transcript/model';
import { splitGuidance } from '../tool-result';

export const STEER = 'steer';
export const FAILED_TURN = 'failed_turn';

/** Notes that get no reply. A load joins the next prompt to such a row. */
export const SWITCHES = ['model_switch', 'personality_switch'];

/** Notes that Hermes sends to the model as a prompt. */
const STARTERS = new Set(['async_delegation_complete', 'process_complete', 'auto_continue', 'internal_notification']);

/** The rows themselves are instructions to the model. */
const WORDING = new Map([
  ['model_switch', 'The model was switched.'],
  ['personality_switch', 'The personality was changed.'],
  ['auto_continue', 'Hermes took up a turn that had been cut off.'],
  ['async_delegation_complete', 'A subagent finished.'],
  ['process_complete', 'A background command finished.'],
]);

const NOTE_LENGTH = 200;

/** Whether such a row in the user's role begins a turn. One of an unknown kind does so behind a finished reply. */
export function startsTurn(kind: string, followsReply: boolean): boolean {
  return STARTERS.has(kind) || (followsReply && kind !== STEER && !SWITCHES.includes(kind));
}

/** One line: our own where we know the kind, else the row's first. */
export function noteText(kind: string, text: string): string {
  const line = /\S[^\n]*/.exec(text)?.[0] ?? '';
  const start = line.length > NOTE_LENGTH ? `${line.slice(0, NOTE_LENGTH).replace(/\p{Surrogate}/u, '')}…` : line;
  return WORDING.get(kind) ?? start;
}

/** What the user said, without the marks that Hermes puts around it. */
export function steerWords(text: string): string {
  const { body, guidance } = splitGuidance(`\n\n${text.trim()}`);
  return body === '' ? guidance.join('\n\n') : text;
}

export function failedOutcome(error: string | null, ranTools: boolean): Outcome {
  const remedy = ranTools ? 'Check what its tools did before you send it again.' : 'Send it again.';
  return {
    type: 'failed',
    failure: {
      kind: 'unexpected',
      cause: 'Hermes did not finish this turn.',
      remedy,
      ...(error && { details: error }),
    },
  };
}
