import { type Failure, messageOf } from '#shared/failure';
import type { Hermes } from './hermes';

const LOG_LINES = 40;
const MAX_LOG_BYTES = 8 * 1024 * 1024;

/** A gateway that did not start has said why only in its log. Any other failure comes back as it is. */
export async function withGatewayLog(hermes: Hermes, failure: Failure, signal: AbortSignal): Promise<Failure> {
  if (failure.kind !== 'gateway') return failure;
  const log = await endOfLog(hermes, signal).catch(messageOf);
  return { ...failure, details: [failure.details, log].filter(Boolean).join('\n\n') };
}

async function endOfLog(hermes: Hermes, signal: AbortSignal): Promise<string> {
  const path = await hermes.pathInHome('logs/gateway-stdio.log', signal);
  const [info] = await hermes.host.stat([path], signal);
  if (!info) return '';
  if (info.size > MAX_LOG_BYTES) return `Its log is too large to show: ${path}`;
  const log = new TextDecoder().decode(await hermes.host.readFile(path, MAX_LOG_BYTES, signal));
  return [`${path}:`, ...log.trim().split('\n').slice(-LOG_LINES)].join('\n');
}
