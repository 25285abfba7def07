import type { Exit } from '#main/host/host';
import type { Failure } from '#shared/failure';

/** How much of an error's own words goes into a cause. The details have the rest. */
const REASON_LENGTH = 200;

const NEW_KEY = 'Give it a working key, here or with `hermes setup`.';

/** Sorts an error that Hermes or its provider gave into something that the user can act on. */
export function explainError(text: string, details = text): Failure {
  const said = text.trim();
  const base = { details: details.trim() };
  if (/^Gateway could not start/i.test(said)) {
    return {
      ...base,
      kind: 'gateway',
      cause: "Hermes's gateway could not start.",
      remedy: 'Mend what its log names, then retry. `hermes gateway run` starts it in a terminal.',
    };
  }
  if (said === 'model_switch_cancelled') return { kind: 'cancelled', cause: 'The model was not switched.', remedy: '' };
  if (said === 'not_found')
    return {
      ...base,
      kind: 'refused',
      cause: 'Hermes no longer has this chat.',
      remedy: 'Retry, or start a new chat.',
    };
  if (/changes apply when the session is idle|session is busy|^session_busy/i.test(said)) {
    const remedy = 'Try again when the turn has ended.';
    return { kind: 'refused', cause: 'Hermes cannot change that while it works.', remedy };
  }
  if (/^invalid.params$/i.test(said))
    return { kind: 'invalid', cause: 'Hermes does not accept that choice.', remedy: 'Choose another.' };
  if (/No (?:LLM|inference) provider configured|not connected to any AI provider/i.test(said)) {
    return {
      ...base,
      kind: 'no-provider',
      cause: 'Hermes has no model provider set up.',
      remedy: 'Choose one, or run `hermes model`.',
    };
  }
  const refusal = /(?:HTTP|Error code:) 403\b(?: \(\w+\))?[:\s—-]*(.*)/.exec(said);
  if (refusal) return { ...base, ...explainRefusal(refusal[1]?.trim().slice(0, REASON_LENGTH) ?? '') };
  if (
    /HTTP 401\b|rejected your (?:API key|sign-in)|(?:no|missing|invalid|incorrect) API key|API key (?:is )?(?:not|missing|invalid)/i.test(
      said,
    )
  ) {
    return {
      ...base,
      kind: 'bad-key',
      cause: 'The API key for the provider is missing or was rejected.',
      remedy: NEW_KEY,
    };
  }
  if (/HTTP 402\b|Billing or credits exhausted/i.test(said)) {
    return {
      ...base,
      kind: 'provider',
      cause: 'The account with the provider is out of credit.',
      remedy: 'Add credit or choose another model, then retry.',
    };
  }
  if (/HTTP 429\b|rate.?limit/i.test(said)) {
    return {
      ...base,
      kind: 'rate-limit',
      cause: "The provider's rate limit was reached.",
      remedy: 'Wait a little, then retry.',
    };
  }
  if (
    /HTTP 404\b|model_not_found|not a valid model|' isn't available on |model\b.*\b(?:not exist|not found|no longer|decommission)/i.test(
      said,
    )
  ) {
    return {
      ...base,
      kind: 'model-gone',
      cause: "The provider does not offer this chat's model.",
      remedy: 'Choose another model, or start a new chat, which uses the model in your config.',
    };
  }
  return {
    ...base,
    kind: 'provider',
    cause: `Hermes reported an error: ${said.split('\n', 1)[0]?.slice(0, REASON_LENGTH)}`,
    remedy: 'Retry. If it fails again, the details say more.',
  };
}

/** A 403 can mean a region, a plan, a spending limit, a moderated prompt or a firewall, so only its reason tells. */
function explainRefusal(reason: string): Failure {
  const cause = reason ? `The provider refused: ${reason}` : 'The provider refused, and gave no reason.';
  const blamesKey =
    /\b(?:no|missing|invalid|incorrect) API key|API key (?:is |was |has )?(?:not valid|missing|invalid|expired|revoked)/i;
  return blamesKey.test(reason)
    ? { kind: 'bad-key', cause, remedy: NEW_KEY }
    : { kind: 'provider', cause, remedy: 'Choose another model, or check what your account with the provider allows.' };
}

/** To 0.17 most provider errors, and later ones that follow streamed text, show on stderr only. */
export function errorOnStderr(output: string[]): string | null {
  for (const line of output.toReversed()) {
    const found = /❌ Non-retryable error \(.*?\): (.+)|💀 Final error: (.+)/u.exec(line);
    if (found) return found[1] ?? found[2] ?? null;
  }
  return null;
}

export function emptyReply(output: string[]): Failure {
  return {
    kind: 'empty-reply',
    cause: 'Hermes ended the turn without a reply.',
    remedy: 'Retry. If it happens again, check the model and its API key with `hermes model`.',
    details: tail(output) || 'Hermes sent no text and logged no reason.',
  };
}

export function explainExit({ code, signal }: Exit, output: string[]): Failure {
  const details = tail(output) || undefined;
  if (/ACP dependencies not installed|No module named '?acp\b/i.test(output.join('\n'))) {
    return {
      kind: 'acp-missing',
      cause: 'Hermes is installed without the part that Petasos talks to.',
      // The installer's environment has no pip, and `hermes update` adds nothing where the code is current.
      remedy:
        "Run Hermes's installer again, which keeps your chats and settings. If you installed it with pip or uv, add its `acp` extra the same way.",
      details,
    };
  }
  const how = signal ?? (code === null ? null : `exit code ${code}`);
  return {
    kind: 'agent-died',
    cause: `Hermes stopped unexpectedly${how ? ` (${how})` : ''}.`,
    remedy: 'Retry. If it happens again, run `hermes acp` in a terminal to see why.',
    details,
  };
}

export function notRestored(sessionId: string, how: string): Failure {
  return {
    kind: 'not-restored',
    cause: 'Hermes could not restore this chat, so it would not remember it.',
    remedy: "Retry, or start a new chat. If Hermes's provider or key has changed, check it with `hermes model`.",
    details: `Session ${sessionId}: ${how}`,
  };
}

function tail(output: string[]): string {
  return output.slice(-20).join('\n').trim();
}
