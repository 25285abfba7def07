import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostFacts } from '../host';
import { outputOf } from './start';
import { endWindowsTree } from './windows-tree';

/** Time for Hermes to end its own tools and close its database. */
const GRACE_MS = 1500;
const POLL_MS = 20;

interface Listed {
  pid: number;
  parent: number;
  group: number;
  leadsSession: boolean;
}

/** A program that we started. It leads its own group. */
export interface TreeRoot {
  pid: number;
  exited: Promise<unknown>;
  /** Closes its input. That may make it leave, which cuts the links to its children, so they are listed first. */
  hangUp: () => void;
}

/** Ends a program with its descendants and their groups, but for the daemons that `spared` matches. */
export async function endTree(
  facts: HostFacts,
  { pid, exited, hangUp }: TreeRoot,
  spared: RegExp | null,
): Promise<void> {
  if (facts.platform === 'win32') {
    await endWindowsTree(facts, pid, spared);
    hangUp();
    await exited;
    return;
  }
  const groups = await familyGroups(facts, pid, spared);
  hangUp();
  const signalAll = (signal: NodeJS.Signals): void => groups.forEach((group) => signalGroup(group, signal));
  signalAll('SIGTERM');
  const anyLeft = async (): Promise<boolean> => (await listProcesses(facts)).some(({ group }) => groups.has(group));
  await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
  signalAll('SIGKILL');
  for (let waited = 0; waited < GRACE_MS && (await anyLeft()); waited += POLL_MS) await sleep(POLL_MS);
}

async function familyGroups(facts: HostFacts, leader: number, spared: RegExp | null): Promise<Set<number>> {
  const all = await listProcesses(facts);
  const children = Map.groupBy(all, ({ parent }) => parent);
  const family = new Set(all.filter(({ group }) => group === leader));
  for (const { pid } of family) {
    for (const child of children.get(pid) ?? []) {
      const isSpared = child.leadsSession && spared?.test(await commandLineOf(facts, child.pid));
      if (!isSpared) family.add(child);
    }
  }
  return new Set([...family].map(({ group }) => group));
}

export function isGroupAlive(group: number): boolean {
  return signalGroup(group, 0);
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Living processes only. Linux need not have `ps`, and macOS has no /proc. */
async function listProcesses(facts: HostFacts): Promise<Listed[]> {
  const rows =
    facts.platform === 'linux'
      ? await readProc()
      : (await outputOf(facts, ['/bin/ps', '-Ao', 'pid=,stat=,ppid=,pgid='])).split('\n');
  return rows.flatMap((row) => {
    const [pid, state, parent, group, session] = row.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    // /proc gives the session's id, and `ps` marks its leader's state.
    const leadsSession = session === pid || state.includes('s');
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), leadsSession }];
  });
}

/** Empty for a process that has gone. */
async function commandLineOf(facts: HostFacts, pid: number): Promise<string> {
  const reading =
    facts.platform === 'linux'
      ? readFile(`/proc/${pid}/cmdline`, 'utf8')
      : outputOf(facts, ['/bin/ps', '-ww', '-o', 'args=', '-p', String(pid)]);
  return (await reading.catch(() => '')).replaceAll('\0', ' ').trim();
}

async function readProc(): Promise<string[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const stats = await Promise.allSettled(pids.map((pid) => readFile(`/proc/${pid}/stat`, 'utf8')));
  return stats.map((stat) => (stat.status === 'fulfilled' ? stat.value.replace(/\(.*\)/s, '') : ''));
}
