import type { Host, HostFacts } from './host';
import { expandHome, isWholePath, pathsOf } from './paths';
import { run } from './run';

/** What Windows can start. PATHEXT's other endings are documents, which it would hand to some other program. */
const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

/** Without the developer tools, these only open a dialog that offers to install them. */
const MAC_STUBS = new Set(['/usr/bin/git', '/usr/bin/python3']);

/** For `systemProgram`. */
export const POWERSHELL = 'WindowsPowerShell/v1.0/powershell.exe';

/** Windows ignores the case of a variable's name, and Git Bash hands some on in capitals. */
export function variableOf({ platform, env }: Pick<HostFacts, 'platform' | 'env'>, name: string): string | undefined {
  if (platform !== 'win32') return env[name];
  return Object.entries(env).find(([other]) => other.toUpperCase() === name.toUpperCase())?.[1];
}

/** The whole path of a program that comes with Windows. */
export function systemProgram(facts: HostFacts, name: string): string {
  return pathsOf(facts).join(variableOf(facts, 'SystemRoot') ?? 'C:\\Windows', 'System32', name);
}

export function isWindowsProgram(path: string): boolean {
  return WINDOWS_ENDINGS.some((ending) => path.toLowerCase().endsWith(ending));
}

/** The entries of a list such as PATH that do not depend on the working folder, as an empty or relative one does. */
export function wholeFolders(facts: Pick<HostFacts, 'platform'>, list: string): string[] {
  const entries = facts.platform === 'win32' ? list.replaceAll('"', '').split(';') : list.split(':');
  return entries.filter((folder) => isWholePath(facts, folder));
}

/** Where a program of this name would be, in the order of the host's PATH. A relative path starts in the home folder. */
export function placesOnPath(facts: HostFacts, name: string): string[] {
  const files = endingsFor(facts, name).map((ending) => name + ending);
  if (/[\\/]/.test(name)) return files.map((file) => expandHome(facts, file));
  const folders = wholeFolders(facts, variableOf(facts, 'PATH') ?? '');
  return folders.flatMap((folder) => files.map((file) => pathsOf(facts).join(folder, file)));
}

/** On Windows a file with no ending is a script for Git Bash, which npm and Gradle put beside the real launcher. */
function endingsFor(facts: HostFacts, name: string): string[] {
  if (facts.platform !== 'win32' || isWindowsProgram(name)) return [''];
  const listed = (variableOf(facts, 'PATHEXT') ?? '').toLowerCase().split(';');
  const endings = listed.filter((ending) => WINDOWS_ENDINGS.includes(ending));
  return endings.length > 0 ? endings : WINDOWS_ENDINGS;
}

/** Passes over a Mac's stand-ins for developer tools that it does not have. */
export async function firstExecutable(host: Host, places: string[], signal: AbortSignal): Promise<string | undefined> {
  const found = await host.stat(places, signal);
  for (const [index, place] of places.entries()) {
    const info = found[index];
    if (info?.executable && !(await isEmptyStub(host, info.realPath, signal))) return place;
  }
  return undefined;
}

async function isEmptyStub(host: Host, path: string, signal: AbortSignal): Promise<boolean> {
  if (!MAC_STUBS.has(path) || (await host.facts(signal)).platform !== 'darwin') return false;
  const { code, stdout } = await run(host, { argv: ['/usr/bin/xcode-select', '--print-path'] }, signal);
  // The chosen folder can be gone, as after an upgrade of macOS.
  return code !== 0 || !(await host.stat([stdout.trim() + path], signal))[0]?.executable;
}
