import { expect, test } from 'vitest';
import { judgeTurn } from '#main/hermes/acp/turn-verdict';

function outcomeOf(lastChunk: string) {
  const heard = { chunks: 1, lastChunk, hadText: true, hadTools: false, queued: false, cancelled: false, output: [] };
  return judgeTurn(heard, { stopReason: 'end_turn', tokens: undefined }).end.outcome;
}

test.for([
  ['HTTP 403: This model is not offered in your region', 'This model is not offered in your region'],
  ['HTTP 403: Your API key is not allowed in this region', 'Your API key is not allowed in this region'],
  ['API call failed after 3 retries: HTTP 403: Flagged by moderation', 'Flagged by moderation'],
  ['HTTP 403 — Access denied — Ray 1a', 'Access denied — Ray 1a'],
])('"%s" leads with the reason and does not blame the key', ([reply, reason]) => {
  expect(outcomeOf(reply!)).toEqual({
    type: 'failed',
    failure: {
      kind: 'provider',
      cause: `The provider refused: ${reason}`,
      remedy: expect.not.stringMatching(/key/i),
      details: reply,
    },
  });
});

test.for(['HTTP 401: Who are you?', 'HTTP 403: Invalid API key'])('"%s" is put down to the key', (reply) => {
  expect(outcomeOf(reply)).toMatchObject({ failure: { kind: 'bad-key' } });
});
