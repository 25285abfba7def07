import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';

export const openFiles = (pid: number) =>
  readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return [readlinkSync(`/proc/${pid}/fd/${fd}`)];
    } catch {
      // Closed since the listing.
      return [];
    }
  });

/** A zombie, which a container may never reap, counts as gone. */
export function isAlive(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function descendants(root: number) {
  const rows = execFileSync('ps', ['-Ao', 'pid=,ppid='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of rows) if (parent === member) family.add(pid!);
  family.delete(root);
  return family;
}

/** An id that another program reports may be stale, or 0, which would signal the whole test run. */
export function killDescendants(root: number, pids: number[]) {
  const family = descendants(root);
  if (pids.length === 0 || !pids.every((pid) => family.has(pid)))
    throw new Error(`Asked to kill [${pids.join()}], but the descendants of ${root} are [${[...family].join()}].`);
  for (const pid of pids) process.kill(pid, 'SIGKILL');
}

/** The living processes whose environment has this `NAME=value`. Needs Linux. */
export async function processesWith(variable: string) {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const read = await Promise.allSettled(
    pids.map(async (pid) => {
      if (!(await readFile(`/proc/${pid}/environ`, 'utf8')).split('\0').includes(variable)) return [];
      return [
        { pid: Number(pid), command: (await readFile(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' ').trim() },
      ];
    }),
  );
  return read.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}
