import { parseEnv } from 'node:util';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import type { Install } from '../install';

/** Shorter values are placeholders such as `none` or `ollama`, and ordinary words too. */
const MIN_KEY_CHARS = 12;

export type HideKeys = (line: string) => string;

/**
 * Masks the keys of Hermes's .env in a line of its output. A provider may repeat a key in its refusal, and Hermes
 * passes that on as it is, to what would be our log and our store.
 */
export async function readKeyHider(host: Host, { home }: Install, signal: AbortSignal): Promise<HideKeys> {
  const path = pathsOf(await host.facts(signal)).join(home, '.env');
  // A file that cannot be read must not keep Hermes from starting, and has given it no key either.
  const text = await readText(host, path, signal).catch(() => null);
  const keys = Object.entries(parseEnv(text ?? '')).flatMap(([name, value = '']) =>
    /_(?:API_KEY|TOKEN)$/.test(name) && value.length >= MIN_KEY_CHARS ? [value] : [],
  );
  return (line) => keys.reduce((sofar, key) => sofar.replaceAll(key, '•••'), line);
}
