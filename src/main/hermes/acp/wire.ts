import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable';
import type { HostProcess } from '#main/host/host';
import type { Log } from '#shared/log';
import type { HideKeys } from '../setup/hidden-keys';
import { lines } from './lines';
import { MASKED_PROMPT } from './questions';

/**
 * The JSON-RPC messages on a process's pipes. Hermes's stdout is unguarded, so whatever else lands there is handed to
 * `onNoise`; the SDK's own reader would answer each such line with a parse error and tell nobody.
 */
export function wire(process: HostProcess, log: Log, onNoise: (line: string) => void, hideKeys: HideKeys): Stream {
  /** The id of the prompt that awaits its answer, by which a relay sees the turn end. */
  let turn: string | number | null = null;
  /** The ids of requests whose response holds a secret. */
  const masked = new Set<unknown>();
  async function* incoming(): AsyncGenerator<AnyMessage> {
    for await (const line of lines(process.stdout)) {
      const { noise, frame, message } = splitFrame(hideKeys(line));
      if (noise.trim() !== '') onNoise(noise);
      if (!message) continue;
      log('received', frame);
      if ('method' in message && message.method === MASKED_PROMPT && 'id' in message) masked.add(message.id);
      if (!('method' in message) && 'id' in message && message.id === turn) process.relay?.awaitAnswer((turn = null));
      yield message;
    }
  }
  return {
    readable: ReadableStream.from(incoming()),
    writable: new WritableStream({
      write(message) {
        const frame = JSON.stringify(message);
        const isSecret = 'result' in message && masked.delete(message.id);
        log('sent', isSecret ? JSON.stringify({ ...message, result: '[masked]' }) : frame);
        // A second prompt during a turn is a steer.
        if (turn === null && 'method' in message && message.method === 'session/prompt' && 'id' in message)
          process.relay?.awaitAnswer((turn = message.id));
        process.stdin.write(`${frame}\n`);
      },
    }),
  };
}

/** Noise with no line end of its own, such as a terminal title, runs into the frame after it. */
export function splitFrame(line: string): { noise: string; frame: string; message: AnyMessage | null } {
  for (const start of new Set([0, line.search(/\{\s*"jsonrpc"/)])) {
    const frame = line.slice(start);
    const message = start >= 0 ? parseMessage(frame) : null;
    if (message) return { noise: line.slice(0, start), frame, message };
  }
  return { noise: line, frame: '', message: null };
}

function parseMessage(frame: string): AnyMessage | null {
  try {
    const value: unknown = JSON.parse(frame);
    return isMessage(value) ? value : null;
  } catch {
    return null;
  }
}

/** The SDK checks the rest. */
function isMessage(value: unknown): value is AnyMessage {
  return typeof value === 'object' && value !== null && 'jsonrpc' in value;
}
