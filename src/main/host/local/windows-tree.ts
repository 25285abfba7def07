import { execFile } from 'node:child_process';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';

/** PowerShell takes about a second to start, and much longer on a busy machine. */
const LISTING_LIMIT_MS = 15_000;

const LISTING =
  'ConvertTo-Json -Compress @(Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  '@{ pid = $_.ProcessId; parent = $_.ParentProcessId; started = $_.CreationDate.ToFileTimeUtc() / 1e4; ' +
  // The console's code page would garble other characters.
  "command = [string]$_.CommandLine -replace '[^ -~]', '?' } })";

const listed = z.object({ pid: z.number(), parent: z.number(), started: z.number(), command: z.string() });

export type WindowsProcess = z.infer<typeof listed>;

/** `taskkill /t` cannot leave a branch out, so each process is named. Without a listing, only the root is. */
export async function endWindowsTree(root: number, spared: RegExp | null): Promise<void> {
  const pids = await listProcesses().then(
    (all) => windowsFamily(root, all, spared),
    () => [root],
  );
  if (pids.length === 0) return;
  // taskkill fails when one of them has gone already, and still ends the others.
  await Promise.allSettled([runSystemProgram('taskkill.exe', ['/f', ...pids.flatMap((pid) => ['/pid', `${pid}`])])]);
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

async function listProcesses(): Promise<WindowsProcess[]> {
  const args = ['-NoProfile', '-NonInteractive', '-Command', LISTING];
  return z.array(listed).parse(JSON.parse(await runSystemProgram('WindowsPowerShell/v1.0/powershell.exe', args)));
}

/** By its whole path, since Windows looks for a bare name in the working folder first. */
async function runSystemProgram(name: string, args: string[]): Promise<string> {
  const program = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
  const options = { windowsHide: true, timeout: LISTING_LIMIT_MS, maxBuffer: Infinity };
  return (await promisify(execFile)(program, args, options)).stdout;
}
