/*
 * No program is ever looked up in the working folder. That is mostly a chat's folder, where a cloned repository or a
 * model can put any file. Every host applies both halves of the rule to all that it starts.
 */
import type { Platform } from '#shared/platform';
import { fileFailure } from './failures';
import type { Command, Host, HostFacts } from './host';
import { isWholePath, pathsOf } from './paths';
import { firstExecutable, isWindowsProgram, placesOnPath, wholeFolders } from './programs';

/** Lists of folders that programs, libraries and modules are loaded from. */
const SEARCH_PATHS = /^(?:PATH|PYTHONPATH|NODE_PATH|LD_LIBRARY_PATH|DYLD_(?:FALLBACK_)?LIBRARY_PATH)$/;

/** With an empty PATH, or none, a shell searches the working folder. */
const LEAST_PATH = '/usr/bin:/bin';

/** Names the program by its whole path, so that the system searches for nothing. */
export async function withWholePath(
  host: Host,
  facts: HostFacts,
  command: Command,
  signal: AbortSignal,
): Promise<Command> {
  const [name = '', ...args] = command.argv;
  if (isWholePath(facts, name) && (facts.platform !== 'win32' || isWindowsProgram(name))) return command;
  const env = { ...facts.env, ...withSafeSearch(facts, { ...command, usersOwn: false }).env };
  const program = await firstExecutable(host, placesOnPath({ ...facts, env }, name), signal);
  if (!program) throw fileFailure(name, { code: 'ENOENT' });
  return { ...command, argv: [program, ...args] };
}

/** Keeps the program from searching there in its turn, as `#!/usr/bin/env python3` or the `node` in a .cmd file would. */
export function withSafeSearch(facts: HostFacts, command: Command): Command {
  if (command.usersOwn) return command;
  const isWindows = facts.platform === 'win32';
  const inherited = Object.entries(facts.env).filter(([name]) => !command.unset?.includes(name));
  const env = { ...command.env };
  for (const [name, list] of [...inherited, ...Object.entries(env)]) {
    if (!SEARCH_PATHS.test(isWindows ? name.toUpperCase() : name)) continue;
    env[name] = wholeFolders(facts, list).join(pathsOf(facts).delimiter);
  }
  // cmd.exe, CreateProcess, Node and Python's shutil.which all heed this.
  if (isWindows) env.NoDefaultCurrentDirectoryInExePath = '1';
  else env.PATH ||= LEAST_PATH;
  return { ...command, env };
}

/** For the app's own environment: on Linux, Electron starts `xdg-open` by name, in the launch's or a file's folder. */
export function confineOwnPath(platform: Platform, env: NodeJS.ProcessEnv): void {
  if (platform !== 'linux') return;
  env.PATH = wholeFolders({ platform }, env.PATH ?? '').join(':') || LEAST_PATH;
}
