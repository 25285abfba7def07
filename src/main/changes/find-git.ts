import type { Host } from '#main/host/host';
import { firstExecutable, placesOnPath } from '#main/host/programs';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';

export interface GitProgram {
  path: string;
  /** The major version times 100, plus the minor. */
  version: number;
  /** The host's own GIT_* variables, any of which could send git to another repository. */
  inherited: string[];
}

const OLDEST = 220;

export async function findGit(host: Host, signal: AbortSignal): Promise<GitProgram> {
  const facts = await host.facts(signal);
  const isMac = facts.platform === 'darwin';
  const path = await firstExecutable(host, placesOnPath(facts, 'git'), signal);
  if (!path) {
    throw new FailureError({
      kind: 'not-found',
      cause: 'Snapshots need git, which is not installed where this chat runs.',
      remedy: `Install git${isMac ? ' with `xcode-select --install`' : ''}. The folder need not be a git repository.`,
    });
  }
  const inherited = Object.keys(facts.env).filter((name) => /^GIT_/i.test(name));
  const { stdout, stderr } = await run(host, { argv: [path, '--version'], unset: inherited }, signal);
  const [found, major, minor] = /git version (\d+)\.(\d+)/.exec(stdout) ?? [];
  const version = Number(major) * 100 + Number(minor);
  if (version >= OLDEST) return { path, version, inherited };
  throw new FailureError({
    kind: 'not-found',
    cause: `Snapshots need git 2.20 or later, and ${path} ${found ? `is ${major}.${minor}` : 'does not run'}.`,
    remedy: 'Install a newer git.',
    details: stderr || undefined,
  });
}
