import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { isAlive } from './rig';

/** Each child leads a session, has a child in yet another, and keeps the standard streams that it inherited. */
const VIEWER = `
import json, os, subprocess, sys, time
CHILD = """
import os, subprocess, time
tool = subprocess.Popen(['sleep', '600'], start_new_session=True)
os.write(int(os.environ['REPORT']), b'%d' % tool.pid)
time.sleep(600)
"""
def start(*words, detached=True):
    heard, report = os.pipe()
    child = subprocess.Popen([sys.executable, '-I', '-c', CHILD, *words], start_new_session=detached,
                             pass_fds=[report], env={'REPORT': str(report), 'PATH': os.defpath})
    return [child.pid, int(os.read(heard, 20))]
daemon = start('gateway', 'run', '--quiet')
ours = [os.getpid(), *start('gateway run', 'notes.txt'), *start('gateway', 'run', detached=False)]
print(json.dumps({'daemon': daemon, 'ours': ours}), flush=True)
if 'stays' in sys.argv:
    time.sleep(600)
sys.stdin.read()
`;

/** Starts a gateway daemon, and tools that look somewhat like one. It leaves when its input ends, unless it `stays`. */
export const viewer = (...words: 'stays'[]): string[] => ['python3', '-c', VIEWER, ...words];

const pids = z.array(z.number().positive());

export interface Family {
  /** The daemon and its tool. */
  daemon: number[];
  /** How many still live of the daemon with its tool, and of the viewer with its own. */
  living(): { daemon: number; ours: number };
}

export const ONLY_THE_DAEMON = { daemon: 2, ours: 0 };

/** Waits until the viewer has started them all. Whatever is left of them ends with the test. */
export async function familyOf(output: Readable): Promise<Family> {
  const { value } = await createInterface(output)[Symbol.asyncIterator]().next();
  const { daemon, ours } = z.object({ daemon: pids, ours: pids }).parse(JSON.parse(value));
  onTestFinished(async () => {
    await Promise.allSettled([...daemon, ...ours].filter(isAlive).map(async (pid) => process.kill(pid, 'SIGKILL')));
  });
  return {
    daemon,
    living: () => ({ daemon: daemon.filter(isAlive).length, ours: ours.filter(isAlive).length }),
  };
}
