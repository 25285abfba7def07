import { expandHome, pathsOf } from '#main/host/paths';
import { run } from '#main/host/run';
import type { Git } from './git';

const MAX_RULE_BYTES = 1024 * 1024;

/** The user's own ignore rules for all repositories. */
export async function readGlobalIgnore({ host, program }: Git, signal: AbortSignal): Promise<Uint8Array> {
  const facts = await host.facts(signal);
  const argv = [program.path, 'config', '--global', '--includes', '--path', 'core.excludesFile'];
  const unset = program.inherited.filter((name) => name !== 'GIT_CONFIG_GLOBAL');
  // Git looks for a repository where it starts, and the home folder can be a chat's.
  const { stdout } = await run(host, { argv, cwd: pathsOf(facts).dirname(program.path), unset }, signal);
  const path = stdout.trim() || `${facts.env.XDG_CONFIG_HOME || '~/.config'}/git/ignore`;
  // Git, too, goes on without a file that it cannot read.
  return host.readFile(expandHome(facts, path), MAX_RULE_BYTES, signal).catch(() => new Uint8Array());
}
