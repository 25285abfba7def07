import { stripVTControlCharacters } from 'node:util';
import type { Command } from '#main/host/host';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';
import type { Hermes } from './hermes';
import { hermesCommand } from './install';
import { minorOf } from './quirks';

/** Hermes's CLI exits 0 when it fails, so only its words tell. It gives those words. */
export async function runCli(
  hermes: Hermes,
  args: string[],
  success: RegExp,
  what: string,
  signal: AbortSignal,
  { timeoutMs, ...options }: Pick<Command, 'cwd' | 'lasting'> & { timeoutMs?: number } = {},
): Promise<string> {
  const command = { ...hermesCommand(await hermes.install(), args), ...options };
  const { code, stdout, stderr } = await run(hermes.host, command, signal, { timeoutMs });
  const said = stripVTControlCharacters(stdout);
  if (success.test(said)) return said;
  const details = `${said}${stderr}`.trim();
  // Unless it crashed, its reason is on standard output, and standard error has only warnings.
  const lastLine = ((code === 0 && said.trim()) || details).split('\n').at(-1)?.trim();
  const reason = /^Failed to \w+ job: (.*?)(?: Use:)?$/m.exec(said)?.[1] ?? lastLine;
  throw new FailureError({
    kind: 'refused',
    cause: `Hermes did not ${what}: ${reason || 'it gave no reason'}`,
    remedy: 'Nothing else was changed.',
    details: details.includes('\n') ? details : undefined,
  });
}

export async function renameSession(hermes: Hermes, id: string, title: string, signal: AbortSignal): Promise<void> {
  await runCli(
    hermes,
    ['sessions', 'rename', id, '--', title],
    /^Session '.*' renamed to:/m,
    'rename the chat',
    signal,
  );
}

export async function deleteSession(hermes: Hermes, id: string, signal: AbortSignal): Promise<void> {
  await runCli(hermes, ['sessions', 'delete', id, '--yes'], /^Deleted session/m, 'delete the chat', signal);
}

/** Users of 0.21 on Linux report that one CLI call removed the database's log files from under a running gateway. */
export async function cliMayHarmGateway(hermes: Hermes, signal: AbortSignal): Promise<boolean> {
  const facts = await hermes.host.facts(signal);
  if (facts.platform !== 'linux' || (hermes.version !== null && minorOf(hermes.version) !== 21)) return false;
  if (await (await hermes.history()).hasLedger(signal)) return false;
  const [pidFile] = await hermes.host.stat([await hermes.pathInHome('gateway.pid', signal)], signal);
  return Boolean(pidFile);
}
