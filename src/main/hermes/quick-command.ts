import type { Host } from '#main/host/host';
import { run } from '#main/host/run';

/** As in Hermes's own CLI. */
const TIMEOUT_MS = 30_000;

/** Runs one of config.yaml's quick commands, which Hermes leaves to its client, and gives what it printed. */
export async function runQuickCommand(host: Host, command: string, cwd: string, signal: AbortSignal): Promise<string> {
  const shell = (await host.facts(signal)).platform === 'win32' ? ['cmd', '/c'] : ['/bin/sh', '-c'];
  const { stdout, stderr, code } = await run(host, { argv: [...shell, command], cwd }, signal, {
    timeoutMs: TIMEOUT_MS,
  });
  const lines = [(stdout + stderr).trimEnd(), code === 0 ? '' : `Exit code ${code}`];
  return lines.filter(Boolean).join('\n') || 'It printed nothing.';
}
