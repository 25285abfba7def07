// The only file that starts programs on this computer, so that none is started without the rule in lookup-rule.ts.
import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { IPty } from 'node-pty';
import { windowsLine, withBatchShell } from '../cmd-line';
import type { Command, HostFacts, TerminalSize } from '../host';
import { withSafeSearch } from '../lookup-rule';
import { isWholePath } from '../paths';
import { type Environment, without } from './environment';
import { withoutOurFiles } from './launcher';
import { noTerminalFailure } from './no-terminal';

/** PowerShell takes about a second to start, and much longer on a busy machine. */
const OUTPUT_LIMIT_MS = 15_000;

interface Start {
  program: string;
  args: string[];
  options: { cwd?: string; env: Environment; windowsVerbatimArguments?: boolean };
}

/** What the system is given for a command whose program is named by its whole path. */
export function planStart(facts: HostFacts, command: Command): Start {
  const [named = ''] = command.argv;
  if (!isWholePath(facts, named)) throw new Error(`${named} was not started, as it is not a whole path.`);
  const { argv, cwd, env, unset, verbatim } = withBatchShell(facts, withSafeSearch(facts, command));
  const [program = '', ...args] = withoutOurFiles(facts.platform, argv);
  const options = { cwd, env: { ...without(facts.env, unset), ...env }, windowsVerbatimArguments: verbatim };
  return { program, args, options };
}

/** The program leads a process group, except on Windows, where a detached one would get a console window. */
export function startPiped(facts: HostFacts, command: Command): ChildProcessWithoutNullStreams {
  const { program, args, options } = planStart(facts, command);
  return spawn(program, args, { ...options, detached: facts.platform !== 'win32', windowsHide: true });
}

/** For a program that outlives the app. */
export function startDetached(facts: HostFacts, command: Command, stdin: 'pipe' | 'ignore' = 'ignore'): ChildProcess {
  const { program, args, options } = planStart(facts, command);
  const child = spawn(program, args, { ...options, detached: true, stdio: [stdin, 'ignore', 'ignore'] });
  child.unref();
  return child;
}

/** What one of the system's own short-lived programs prints. It rejects unless the program succeeds. */
export async function outputOf(facts: HostFacts, argv: string[]): Promise<string> {
  const { program, args, options } = planStart(facts, { argv });
  const child = spawn(program, args, {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
    timeout: OUTPUT_LIMIT_MS,
  });
  const [output, [code, signal]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== 0) throw new Error(`${argv[0]} ended with ${code ?? signal}.`);
  return output;
}

/** node-pty is loaded at first use, so that all else works where it is missing or was not built. */
export async function loadTerminals(facts: HostFacts): Promise<(command: Command, size: TerminalSize) => IPty> {
  const pty = await import('node-pty').catch((error: unknown) => {
    throw noTerminalFailure(facts.platform, error);
  });
  return (command, { columns, rows }) => {
    const { program, args, options } = planStart(facts, command);
    const { cwd, env, windowsVerbatimArguments: verbatim } = options;
    // node-pty's own quoting splits an argument that begins and ends with a quote. It takes a string as it is.
    const words = facts.platform !== 'win32' ? args : verbatim ? args.join(' ') : windowsLine(args);
    return pty.spawn(program, words, { name: 'xterm-256color', cols: columns, rows, cwd, env });
  };
}
