import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostProcess } from '../host';
import type { Environment } from './environment';

export type ShellProbe = { env: Environment } | { trouble: string };

/**
 * Asks the login shell for its environment. The `shell-env` package does this too, but cannot end a shell that hangs.
 * `start` must give a process whose `end` uses force.
 */
export async function probeLoginShell(
  shell: string,
  start: (argv: string[]) => Promise<HostProcess>,
  deadlineMs: number,
): Promise<ShellProbe> {
  const mark = randomUUID();
  // The C shells take -l only by itself.
  const flags = basename(shell).endsWith('csh') ? ['-i'] : ['-i', '-l'];
  const process = await start([shell, ...flags, '-c', `printf ${mark}; /usr/bin/env -0; printf ${mark}`]);
  process.stdin.end();
  process.stderr.resume();

  const { promise: printed, resolve } = Promise.withResolvers<string | undefined>();
  let output = '';
  process.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output += chunk;
    const [, listing, after] = output.split(mark);
    if (after !== undefined) resolve(listing);
  });
  void process.exited.then(() => resolve(undefined));
  const listing = await Promise.race([printed, sleep(deadlineMs, null, { ref: false })]);
  void process.end();

  if (typeof listing === 'string') return { env: parseListing(listing) };
  const what =
    listing === null ? `did not answer within ${deadlineMs / 1000} s` : 'ended without giving its environment';
  return { trouble: `Your login shell (${shell}) ${what}, so the PATH that it sets is missing. Retry asks it again.` };
}

function parseListing(listing: string): Environment {
  const entries = listing.split('\0').flatMap((entry): [string, string][] => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
  });
  return Object.fromEntries(entries);
}
