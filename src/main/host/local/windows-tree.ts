import { z } from 'zod';
import type { HostFacts } from '../host';
import { POWERSHELL, systemProgram } from '../programs';
import { outputOf } from './start';

const LISTING =
  'ConvertTo-Json -Compress @(Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  '@{ pid = $_.ProcessId; parent = $_.ParentProcessId; started = $_.CreationDate.ToFileTimeUtc() / 1e4; ' +
  // The console's code page would garble other characters.
  "command = [string]$_.CommandLine -replace '[^ -~]', '?' } })";

const listed = z.object({ pid: z.number(), parent: z.number(), started: z.number(), command: z.string() });

export type WindowsProcess = z.infer<typeof listed>;

/** `taskkill /t` cannot leave a branch out, so each process is named. Without a listing, only the root is. */
export async function endWindowsTree(facts: HostFacts, root: number, spared: RegExp | null): Promise<void> {
  const pids = await listProcesses(facts).then(
    (all) => windowsFamily(root, all, spared),
    () => [root],
  );
  if (pids.length === 0) return;
  // taskkill fails when one of them has gone already, and still ends the others.
  const args = ['/f', ...pids.flatMap((pid) => ['/pid', `${pid}`])];
  await Promise.allSettled([outputOf(facts, [systemProgram(facts, 'taskkill.exe'), ...args])]);
}

/** A process keeps its parent's id after that id has been used again, so one older than its "parent" is a stranger. */
export function windowsFamily(root: number, all: WindowsProcess[], spared: RegExp | null): number[] {
  const children = Map.groupBy(all, ({ parent }) => parent);
  const family = new Set(all.filter(({ pid }) => pid === root));
  for (const { pid, started } of family) {
    for (const child of children.get(pid) ?? []) {
      if (child.started >= started && !spared?.test(child.command.trim())) family.add(child);
    }
  }
  return [...family].map(({ pid }) => pid);
}

async function listProcesses(facts: HostFacts): Promise<WindowsProcess[]> {
  const argv = [systemProgram(facts, POWERSHELL), '-NoProfile', '-NonInteractive', '-Command', LISTING];
  return z.array(listed).parse(JSON.parse(await outputOf(facts, argv)));
}
