import { z } from 'zod';
import { FailureError } from '#shared/failure';
import type { Scheduler } from '#shared/jobs';
import { runCli } from '../cli';
import type { Hermes } from '../hermes';
import { runSideScript } from '../side-script';
import source from './scheduler.py?raw';

const what = 'say whether its gateway runs';

const answer = z.object({
  state: z.enum(['running', 'stopped', 'stalled', 'elsewhere']),
  zone: z.object({ name: z.string(), offsetMinutes: z.number() }),
});

/**
 * Asks Hermes's own functions where its Python can be reached. `hermes cron status` comes second, since it looks
 * through all processes and may take another home's gateway for this one's.
 */
export async function readScheduler(hermes: Hermes, signal: AbortSignal): Promise<Scheduler> {
  const { root, profile } = await hermes.install();
  try {
    return { ...(await runSideScript(hermes, { source, request: { root }, answer, what }, signal)), profile };
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
    const said = await runCli(hermes, ['cron', 'status'], /Gateway (is|and) |Cron provider:/, what, signal);
    return { state: stateIn(said), zone: null, profile };
  }
}

function stateIn(status: string): Scheduler['state'] {
  if (status.includes('Cron provider:')) return 'elsewhere';
  if (status.includes('Gateway is not running')) return 'stopped';
  return status.includes('⚠') ? 'stalled' : 'running';
}
