import type { Command, Host, HostFacts } from '#main/host/host';
import { expandHome, pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import { type Failure, FailureError, isFailure } from '#shared/failure';
import { splitWords } from '#shared/shell-words';

/** Where one profile of Hermes keeps its things on a host, and how to run it. */
export interface Install {
  /** The home of the default profile, under which the others lie. */
  root: string;
  home: string;
  profile: string;
  database: string;
  /** Past chats can be read even where the program is missing. */
  program: string[] | Failure;
  env?: Record<string, string>;
}

export interface InstallHints {
  /** A path, or a command with arguments. */
  command?: string;
  home?: string;
  profile?: string;
  /** What an earlier search found. Its profile stays, though `hermes profile use` has chosen another since. */
  previous?: Install;
}

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export async function findInstall(host: Host, hints: InstallHints, signal: AbortSignal): Promise<Install> {
  const facts = await host.facts(signal);
  const paths = pathsOf(facts);
  const given = expandHome(facts, hints.home || facts.env.HERMES_HOME?.trim() || usualHome(facts));
  const isProfile = paths.basename(paths.dirname(given)) === 'profiles';
  const root = isProfile ? paths.resolve(given, '../..') : given;

  const activeProfile = async (): Promise<string> => {
    if (hints.previous?.root === root) return hints.previous.profile;
    const name = (await readText(host, paths.join(root, 'active_profile'), signal))?.trim().toLowerCase() ?? '';
    return PROFILE_NAME.test(name) ? name : 'default';
  };
  const [profile, program] = await Promise.all([
    hints.profile ?? (isProfile ? paths.basename(given) : activeProfile()),
    findProgram(host, facts, root, hints.command, signal),
  ]);
  const home = profile === 'default' ? root : paths.join(root, 'profiles', profile);
  return { root, home, profile, database: paths.join(home, 'state.db'), program };
}

/** Without `-p`, Hermes would follow `active_profile`, which can change while the app is open. */
export function hermesCommand({ program, profile, home, env }: Install, args: string[], cwd?: string): Command {
  if (!Array.isArray(program)) throw new FailureError(program);
  return { argv: [...program, '-p', profile, ...args], cwd, env: { ...env, HERMES_HOME: home } };
}

export async function listProfiles(host: Host, { root }: Install, signal: AbortSignal): Promise<string[]> {
  const folder = pathsOf(await host.facts(signal)).join(root, 'profiles');
  const entries = await host.list(folder, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return [];
    throw error;
  });
  const names = entries
    .filter(({ name, type }) => type === 'folder' && PROFILE_NAME.test(name))
    .map(({ name }) => name);
  return [...new Set(['default', ...names.sort()])];
}

/** Where a program of this name would be, in the order of the host's PATH. */
export function placesOnPath(facts: HostFacts, name: string): string[] {
  const paths = pathsOf(facts);
  if (/[\\/]/.test(name)) return [expandHome(facts, name)];
  const files = facts.platform === 'win32' ? [`${name}.exe`, name] : [name];
  const folders = (facts.env.PATH ?? '').split(paths.delimiter).filter((folder) => paths.isAbsolute(folder));
  return folders.flatMap((folder) => files.map((file) => paths.join(folder, file)));
}

export async function firstExecutable(host: Host, places: string[], signal: AbortSignal): Promise<string | undefined> {
  const found = await host.stat(places, signal);
  return places.find((_place, index) => found[index]?.executable);
}

function usualHome({ platform, env }: HostFacts): string {
  return platform === 'win32' && env.LOCALAPPDATA ? `${env.LOCALAPPDATA}\\hermes` : '~/.hermes';
}

async function findProgram(
  host: Host,
  facts: HostFacts,
  root: string,
  command: string | undefined,
  signal: AbortSignal,
): Promise<Install['program']> {
  if (command) {
    const [name = '', ...args] = splitWords(command);
    // A path with a space in it is meant whole, also without quotes.
    const whole = args.length > 0 ? placesOnPath(facts, command.trim()).slice(0, 1) : [];
    const places = [...whole, ...placesOnPath(facts, name)];
    const found = await firstExecutable(host, places, signal);
    if (found) return whole.includes(found) ? [found] : [found, ...args];
    return notFound(
      `The Hermes command that you set, ${command}, is not a program.`,
      'Correct it, or clear it to search.',
      places,
    );
  }
  const inVenv = facts.platform === 'win32' ? 'hermes-agent/venv/Scripts/hermes.exe' : 'hermes-agent/venv/bin/hermes';
  const usual = [`${root}/${inVenv}`, `${usualHome(facts)}/${inVenv}`];
  if (facts.platform !== 'win32')
    usual.unshift('~/.local/bin/hermes', '/opt/homebrew/bin/hermes', '/usr/local/bin/hermes');
  const places = [...new Set([...placesOnPath(facts, 'hermes'), ...usual.map((place) => expandHome(facts, place))])];
  const found = await firstExecutable(host, places, signal);
  return found
    ? [found]
    : notFound('Hermes was not found.', 'Install it, or give the path that `which hermes` prints.', places);
}

function notFound(cause: string, remedy: string, places: string[]): Failure {
  return { kind: 'hermes-not-found', cause, remedy, details: `Places searched:\n${places.join('\n')}` };
}
