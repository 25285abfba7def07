import { z } from 'zod';
import type { Host, HostFacts } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { variableOf } from '#main/host/programs';
import { run } from '#main/host/run';
import { firstExecutable, hermesCommand, type Install, placesOnPath } from './install';
import { parseJson } from './json-text';
import { type Layout, readLayout } from './layout';

/** With -P, no module is imported from the working folder. With -E, as with the installer's launcher, none from PYTHONPATH. */
const VENV_FLAGS = ['-P', '-E', '-c'];

/** Each of Hermes's own entry points imports this first. Old releases lack it. */
const VENV_SET_UP = `from importlib.util import find_spec
if find_spec('hermes_bootstrap'): import hermes_bootstrap
`;

/** With -I, Python imports nothing from the working folder or PYTHONPATH. */
const runtimeCommand = z.tuple([z.string(), z.literal('-I'), z.literal('-c'), z.string()]);

/** The runtime command's code makes Hermes's packages importable, and ends with this call. */
const STARTS_HERMES = /runpy\.run_module\([^()]*\)$/;

/** `python -I -c CODE`. Any more are the user's own. */
const WORDS_IN_BATCH_FILE = 4;

/** One Hermes on its host. */
export interface Installed {
  host: Host;
  install(): Promise<Install>;
}

/** A Python with its flags, and the code that must run ahead of a script. */
interface Interpreter {
  argv: string[];
  setUp: string;
}

/**
 * The command that runs `script` in Hermes's Python with Hermes's packages importable, or none if that Python is not
 * found. Arguments may follow it. A wrapper of the user's own may set keys or enter a container, so there is no command
 * for one, unless the script needs none of that and says so with `pastWrapper`.
 */
export async function scriptCommand(
  hermes: Installed,
  script: string,
  signal: AbortSignal,
  options: { pastWrapper?: boolean; layout?: Layout } = {},
): Promise<string[] | undefined> {
  const layout = options.layout ?? (await readLayout(hermes.host, await hermes.install(), signal));
  const found =
    (await ownInterpreter(hermes, layout, signal)) ??
    (options.pastWrapper ? await interpreterPastWrapper(hermes, layout, signal) : undefined);
  // A JSON string is also a Python string.
  return found && [...found.argv, `${found.setUp}exec(compile(${JSON.stringify(script)}, '<petasos>', 'exec'))`];
}

async function ownInterpreter(
  hermes: Installed,
  layout: Layout,
  signal: AbortSignal,
): Promise<Interpreter | undefined> {
  const python = await venvPython(hermes, layout, signal);
  if (python) return inVenv(python, await hermes.host.facts(signal));
  const { program, batchFile } = await hermes.install();
  const isPlain = Array.isArray(program) && program.length === (batchFile ? WORDS_IN_BATCH_FILE : 1);
  return isPlain && layout.hasRuntimeCommand ? askLauncher(hermes, program, signal) : undefined;
}

/** The Python of the venv that the Hermes command runs in, if starting that Python is as good as starting the command. */
async function venvPython(
  hermes: Installed,
  { head, target }: Layout,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { host } = hermes;
  const [{ program }, facts] = await Promise.all([hermes.install(), host.facts(signal)]);
  if (Array.isArray(program) && program.length > 1) return undefined;
  const named = /^#!(?:\S*env )?\s*(\S*python[\d.]*)/.exec(head)?.[1];
  if (named) return firstExecutable(host, placesOnPath(facts, named), signal);

  const paths = pathsOf(facts);
  const python = paths.join(target, '..', facts.platform === 'win32' ? 'python.exe' : 'python');
  const [venv, found] = await host.stat([paths.join(target, '../../pyvenv.cfg'), python], signal);
  return venv && found?.executable ? python : undefined;
}

/** Tries where the installer puts things, and last the command itself: a Hermes without the flag only refuses it. */
async function interpreterPastWrapper(
  hermes: Installed,
  { target }: Layout,
  signal: AbortSignal,
): Promise<Interpreter | undefined> {
  const [install, facts] = await Promise.all([hermes.install(), hermes.host.facts(signal)]);
  const paths = pathsOf(facts);
  const [ending, scripts] = facts.platform === 'win32' ? ['.exe', 'Scripts'] : ['', 'bin'];
  const launcher = paths.join(install.root, `hermes-agent/.hermes/bin/hermes${ending}`);
  const beside = paths.join(target, `../python${ending}`);
  const installed = paths.join(install.root, `hermes-agent/venv/${scripts}/python${ending}`);
  const found = await firstExecutable(hermes.host, [launcher, beside, installed], signal);
  if (found === launcher) return askLauncher(hermes, [launcher], signal);
  if (found) return inVenv(found, facts);
  return Array.isArray(install.program) ? askLauncher(hermes, install.program, signal) : undefined;
}

/** Windows' `hermes.exe` heeds PYTHONUTF8, which decides how files are read there, and which -E would drop. */
function inVenv(python: string, facts: HostFacts): Interpreter {
  const utf8 = facts.platform === 'win32' && variableOf(facts, 'PYTHONUTF8') === '1' ? ['-Xutf8'] : [];
  return { argv: [python, ...utf8, ...VENV_FLAGS], setUp: VENV_SET_UP };
}

async function askLauncher(
  hermes: Installed,
  launcher: string[],
  signal: AbortSignal,
): Promise<Interpreter | undefined> {
  const { env } = hermesCommand(await hermes.install(), []);
  // The flag counts only as the first argument, so no profile is named.
  const command = { argv: [...launcher, '--print-runtime-command'], env };
  const finished = await run(hermes.host, command, signal).catch(() => signal.throwIfAborted());
  const { data } = runtimeCommand.safeParse(parseJson(finished?.stdout.trim().split('\n').at(-1) ?? ''));
  if (!data || !STARTS_HERMES.test(data[3])) return undefined;
  // A launcher in a container names a Python that is not on this host.
  const python = await firstExecutable(hermes.host, [data[0]], signal);
  return python ? { argv: data.slice(0, 3), setUp: data[3].replace(STARTS_HERMES, '') } : undefined;
}
