import type { Command, Host, HostFacts } from '#main/host/host';
import { expandHome, pathsOf } from '#main/host/paths';
import { firstExecutable, placesOnPath } from '#main/host/programs';
import { readText } from '#main/host/read-text';
import { type Failure, FailureError, isFailure } from '#shared/failure';
import { splitWords } from '#shared/shell-words';
import { apartFromFolder } from './own-command';

export { firstExecutable, placesOnPath };

/** Where one profile of Hermes keeps its things on a host, and how to run it. */
export interface Install {
  /** The home of the default profile, under which the others lie. */
  root: string;
  home: string;
  profile: string;
  database: string;
  /** Past chats can be read even where the program is missing. */
  program: string[] | Failure;
  /** The `hermes.cmd` that `program` was read from, if that is a Python with its code. */
  batchFile?: string;
  env?: Record<string, string>;
  /** For the demo's stand-in, which has no Python and acts out the extension itself. */
  extendedProgram?: string[];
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

/** Hermes's own batch files start the `hermes.exe` in its venv, or with no venv its Python. */
const BATCH_LAUNCHER = /^@echo off\s+(?:chcp 65001 >nul\s+)?("[a-z]:\\[^"%]+\.exe"(?: -I -c "[^"%]+")?) %\*\s*$/i;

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
  const database = paths.join(home, 'state.db');
  return { root, home, profile, database, program, ...(await readBatchFile(host, program, signal)) };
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

/** Where Hermes's own Python may be on a server, for the helper. It starts before any file there can be looked at. */
export function pythonsOnServer(home: string): string[] {
  const root = home.replace(/\/profiles\/[^/]+\/?$/, '') || '~/.hermes';
  return [
    `${root}/tools/python*/bin/python3`,
    `${root}/hermes-agent/venv/bin/python`,
    '/usr/local/lib/hermes-agent/venv/bin/python',
  ];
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
    const whole = args.length > 0 ? placesOnPath(facts, command.trim()) : [];
    const places = [...whole, ...placesOnPath(facts, name)];
    const found = await firstExecutable(host, places, signal);
    if (found) return whole.includes(found) ? [found] : apartFromFolder(facts, [found, ...args]);
    return notFound(
      `The Hermes command that you set, ${command}, is not a program.`,
      'Correct it, or clear it to search.',
      places,
    );
  }
  const places = usualPlaces(facts, root);
  const found = await firstExecutable(host, places, signal);
  const asks = facts.platform === 'win32' ? 'where.exe' : 'which';
  return found
    ? [found]
    : notFound('Hermes was not found.', `If it is installed, give the path that \`${asks} hermes\` prints.`, places);
}

/** An update to a release with no venv may leave the old venv behind, so that comes last. */
function usualPlaces(facts: HostFacts, root: string): string[] {
  const isWindows = facts.platform === 'win32';
  const shared = isWindows ? [] : ['~/.local/bin', '/opt/homebrew/bin', '/usr/local/bin'];
  const inRoot = ['bin', 'hermes-agent/.hermes/bin', `hermes-agent/venv/${isWindows ? 'Scripts' : 'bin'}`];
  const folders = [...shared, ...[root, usualHome(facts)].flatMap((base) => inRoot.map((name) => `${base}/${name}`))];
  const names = ['hermes', ...folders.map((folder) => `${folder}/hermes`)];
  return [...new Set(names.flatMap((name) => placesOnPath(facts, name)))];
}

/** cmd.exe takes no line break and only a short line, so the one command in Hermes's own batch file is run without it. */
async function readBatchFile(host: Host, program: Install['program'], signal: AbortSignal): Promise<Partial<Install>> {
  const [batchFile, ...args] = Array.isArray(program) ? program : [];
  if (!batchFile?.toLowerCase().endsWith('.cmd')) return {};
  const words = splitWords(BATCH_LAUNCHER.exec((await readText(host, batchFile, signal)) ?? '')?.[1] ?? '');
  if (words.length === 0) return {};
  return { program: [...words, ...args], ...(words.length > 1 && { batchFile }) };
}

function notFound(cause: string, remedy: string, places: string[]): Failure {
  return { kind: 'hermes-not-found', cause, remedy, details: `Places searched:\n${places.join('\n')}` };
}
