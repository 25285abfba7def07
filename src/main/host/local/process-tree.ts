import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Time for Hermes to end its own tools and close its database. */
const GRACE_MS = 1500;
const POLL_MS = 20;

const runProgram = promisify(execFile);

interface Listed {
  pid: number;
  parent: number;
  group: number;
}

/** Ends a process that leads its own group, with its descendants. Hermes starts each command in a group of its own. */
export async function endTree(pid: number, exited: Promise<unknown>): Promise<void> {
  if (process.platform === 'win32') {
    // taskkill fails when the process has gone already.
    await Promise.allSettled([
      runProgram('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }),
      exited,
    ]);
    return;
  }
  const groups = familyGroups(pid, await listProcesses());
  const signalAll = (signal: NodeJS.Signals): void => groups.forEach((group) => signalGroup(group, signal));
  signalAll('SIGTERM');
  const anyLeft = async (): Promise<boolean> => (await listProcesses()).some(({ group }) => groups.has(group));
  await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
  signalAll('SIGKILL');
  for (let waited = 0; waited < GRACE_MS && (await anyLeft()); waited += POLL_MS) await sleep(POLL_MS);
}

function familyGroups(leader: number, all: Listed[]): Set<number> {
  const children = Map.groupBy(all, ({ parent }) => parent);
  const family = new Set(all.filter(({ group }) => group === leader));
  for (const { pid } of family) for (const child of children.get(pid) ?? []) family.add(child);
  return new Set([...family].map(({ group }) => group));
}

function signalGroup(group: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Living processes only. Linux need not have `ps`, and macOS has no /proc. */
async function listProcesses(): Promise<Listed[]> {
  const rows =
    process.platform === 'linux'
      ? await readProc()
      : (await runProgram('/bin/ps', ['-Ao', 'pid=,state=,ppid=,pgid='])).stdout.split('\n');
  return rows.flatMap((row) => {
    const [pid, state, parent, group] = row.trim().split(/\s+/);
    return state && !state.startsWith('Z') ? [{ pid: Number(pid), parent: Number(parent), group: Number(group) }] : [];
  });
}

async function readProc(): Promise<string[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const stats = await Promise.allSettled(pids.map((pid) => readFile(`/proc/${pid}/stat`, 'utf8')));
  return stats.map((stat) => (stat.status === 'fulfilled' ? stat.value.replace(/\(.*\)/s, '') : ''));
}
