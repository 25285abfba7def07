import { valueAt } from './config';
import type { Hermes } from './hermes';
import { readSettings } from './settings';

/** Where Hermes is set to run its commands and file tools, such as `docker` or `ssh`. Null for its own machine. */
export async function terminalBackend(hermes: Hermes, signal: AbortSignal): Promise<string | null> {
  const { config, env } = await readSettings(hermes, signal);
  // Under ACP 0.18 goes by the variable alone, and in 0.20 the file wins.
  const names = [valueAt(config, 'terminal', 'backend'), env.TERMINAL_ENV].map((name) =>
    typeof name === 'string' ? name.trim().toLowerCase() : '',
  );
  return names.find((name) => name !== '' && name !== 'local') ?? null;
}
