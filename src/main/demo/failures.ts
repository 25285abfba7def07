// How Hermes words a failed turn. A client has only these words to tell one from a reply.

import { PROVIDER_ERRORS } from './scripts.ts';
import type { StoredMessage } from './state-db.ts';

export const NO_PROVIDER = 'Hermes is not connected to any AI provider yet. Run `hermes model` to pick one.';

const KEY_REFUSED =
  "Custom endpoint rejected your API key, so the model can't be reached. " +
  'Update it in Settings → Providers, or run `hermes setup` in a terminal.';

const TRY_LATER = '— it looks temporarily unavailable. Wait a minute and send /retry, or switch models with /model.';

const EXPLANATIONS: Record<number, string> = {
  401: KEY_REFUSED,
  403: KEY_REFUSED,
  404: "Model 'scripted' isn't available on Custom endpoint. Pick a different model with /model.",
  429: `Custom endpoint rate-limited every one of 3 attempts ${TRY_LATER}`,
};

export function providerFailure(status: number, isLater: boolean): string {
  const said = `HTTP ${status}: ${PROVIDER_ERRORS[status] ?? 'Upstream failed'}`;
  const explanation = EXPLANATIONS[status] ?? `Custom endpoint returned a server error on all 3 attempts ${TRY_LATER}`;
  return isLater ? `${explanation}\n\nProvider said: ${said}` : said;
}

/** The row with which later releases close a turn that has no reply, or null if it has one. */
export function failedTurnRow(messages: StoredMessage[]): StoredMessage | null {
  const last = messages.findLast(({ display_kind }) => display_kind !== 'steer');
  if (!last || (last.role === 'assistant' && !last.tool_calls)) return null;
  const content =
    last.role === 'user'
      ? 'Your request was not processed. Send it again if you still want me to carry it out.'
      : 'This turn did not complete. Some actions may already have run; verify their effects before resending.';
  return { role: 'assistant', content, display_kind: 'failed_turn' };
}
