import { buffer } from 'node:stream/consumers';
import type { Host } from '#main/host/host';
import { unlessAborted } from '#main/host/unless-aborted';

/** A repository's config can name a program as its `fsmonitor`, and merely looking must run none. */
const LIST_IGNORED = '-c core.fsmonitor= ls-files -z --others --ignored --exclude-standard --directory'.split(' ');

/** A partial clone fetches a .gitignore that it lacks, by whatever program and from whatever host its config names. */
const NO_FETCH = { GIT_ALLOW_PROTOCOL: '' };

const GIT_LIMIT_MS = 10_000;
const MAX_RULE_BYTES = 64 * 1024;

/** The keys below the folder that its repository ignores, or null where git has no answer. */
export async function ignoredByGit(
  host: Host,
  git: string,
  folder: string,
  signal: AbortSignal,
): Promise<string[] | null> {
  const unset = Object.keys((await host.facts(signal)).env).filter((name) => /^GIT_/i.test(name));
  const command = { argv: [git, ...LIST_IGNORED], cwd: folder, unset, env: NO_FETCH };
  const running = await host.spawn(command, signal).catch(() => null);
  if (!running) return null;
  running.stdin.end();
  running.stderr.resume();
  const limit = AbortSignal.any([signal, AbortSignal.timeout(GIT_LIMIT_MS)]);
  try {
    const [output, { code }] = await unlessAborted(limit, Promise.all([buffer(running.stdout), running.exited]));
    return code === 0 ? output.toString('latin1').split('\0') : null;
  } catch {
    await running.end();
    return null;
  }
}

/** Only git reads patterns, so outside a repository just the rules that are a plain name count. */
export async function ignoredByName(host: Host, folder: string, key: string, signal: AbortSignal): Promise<string[]> {
  const [rules] = await host.readStarts(folder, [key], MAX_RULE_BYTES, signal);
  const text = new TextDecoder().decode(Buffer.from(rules ?? '', 'latin1'));
  return text
    .split('\n')
    .flatMap((line) => /^(?:\*\*\/|\/)?([^#!*?[/][^*?[/]*)\/?$/.exec(line.trim())?.[1] ?? [])
    .map((name) => Buffer.from(name).toString('latin1'));
}
