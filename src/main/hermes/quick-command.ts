import { throughUtf8Cmd } from '#main/host/cmd-line';
import type { Command, Host, HostFacts } from '#main/host/host';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';

/** As in Hermes's own CLI. */
const TIMEOUT_MS = 30_000;

/** Runs one of config.yaml's quick commands, which Hermes leaves to its client, and gives what it printed. */
export async function runQuickCommand(host: Host, command: string, cwd: string, signal: AbortSignal): Promise<string> {
  const shell = inShell(await host.facts(signal), command, cwd);
  const { stdout, stderr, code } = await run(host, { ...shell, cwd, usersOwn: true }, signal, {
    timeoutMs: TIMEOUT_MS,
  });
  const lines = [(stdout + stderr).trimEnd(), code === 0 ? '' : `Exit code ${code}`];
  return lines.filter(Boolean).join('\n') || 'It printed nothing.';
}

function inShell(facts: HostFacts, command: string, cwd: string): Command {
  if (facts.platform !== 'win32') return { argv: ['/bin/sh', '-c', command] };
  if (!/^[\\/]{2}/.test(cwd)) return throughUtf8Cmd(facts, command.trim(), 'The quick command');
  throw new FailureError({
    kind: 'refused',
    cause: `The quick command was not run: cmd.exe cannot work in ${cwd}, and would run it in the Windows folder.`,
    remedy: 'Give the share a drive letter, and open the folder from there.',
  });
}
