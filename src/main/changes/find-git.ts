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

/** Without the developer tools, this only opens a dialog that offers to install them. */
const MAC_STUB = '/usr/bin/git';

/** The path is absolute, since Windows would look for a bare `git` in the project first. */
export async function findGit(host: Host, signal: AbortSignal): Promise<GitProgram> {
  const facts = await host.facts(signal);
  const isMac = facts.platform === 'darwin';
  const places = placesOnPath(facts, 'git');
  let path = await firstExecutable(host, places, signal);
  if (isMac && path === MAC_STUB && !(await hasDeveloperTools(host, signal))) {
    const others = places.filter((place) => place !== MAC_STUB);
    path = await firstExecutable(host, others, signal);
  }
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

async function hasDeveloperTools(host: Host, signal: AbortSignal): Promise<boolean> {
  const { code, stdout } = await run(host, { argv: ['/usr/bin/xcode-select', '--print-path'] }, signal);
  return code === 0 && (await firstExecutable(host, [`${stdout.trim()}/usr/bin/git`], signal)) !== undefined;
}
