import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { Host } from '#main/host/host';
import { startPeer, type Turn } from './peer';
import { heard, localHost, statusOf, testHost, testProxy, testServer } from './rig';

const SEED = Number(process.env.SEED ?? 1);
const AGENTS = 4;
const TURNS = 50;

interface Step {
  turn: Turn;
  /** The fault comes after this many messages of the turn, sent or received. */
  point: number;
  fault: 'cut' | 'stall' | 'stall, then cut' | 'go silent' | 'cut, and cut the next link';
  lastsMs: number;
}

function plan(seed: number): Step[] {
  let drawn = 0;
  const below = (limit: number): number =>
    createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % limit;
  // Now and then a line is larger than the window, so that a fault falls inside it.
  const size = (): number => (below(12) === 0 ? 50_000 + below(50_000) : below(20));
  const sizes = (): number[] => Array.from({ length: 1 + below(5) }, size);
  const faults: Step['fault'][] = [
    'cut',
    'cut',
    'stall',
    'stall',
    'stall',
    'stall, then cut',
    'go silent',
    'cut, and cut the next link',
  ];
  return Array.from({ length: TURNS }, () => {
    const [before, after] = [sizes(), sizes()];
    return {
      turn: { before, after, padding: 'é😀'.repeat(size()) },
      point: below(before.length + after.length + 5),
      fault: faults[below(faults.length)] ?? 'cut',
      lastsMs: below(30),
    };
  });
}

/** Each response holds a hash of all that the peer has read, so equal transcripts prove both directions. */
async function converse(host: Host, steps: Step[], inflict: (step: Step) => Promise<void>): Promise<string[]> {
  const peer = await startPeer(host);
  const turnsRun = heard(peer.process.stderr);
  const transcript: string[] = [];
  for (const [id, step] of steps.entries()) {
    let messages = 0;
    const faults: Promise<void>[] = [];
    const pass = (): void => {
      if (messages++ === step.point) faults.push(inflict(step));
    };
    pass();
    peer.prompt(id, step.turn);
    pass();
    for (let over = false; !over;) {
      const message = await peer.next();
      transcript.push(createHash('sha256').update(JSON.stringify(message)).digest('hex'));
      pass();
      if (message.method === 'permission') {
        peer.allow(id);
        pass();
      }
      over = message.result !== undefined;
    }
    peer.relay?.awaitAnswer(null);
    expect(faults).toHaveLength(1);
    await Promise.all(faults);
  }
  peer.process.stdin.end();
  expect(await peer.process.exited).toEqual({ code: 0, signal: null });
  await expect.poll(turnsRun).toBe(steps.map((_, id) => `turn ${id}\n`).join(''));
  return transcript;
}

test(`${AGENTS * TURNS} faults at random points lose and repeat nothing, and leave nothing behind (seed ${SEED})`, async () => {
  const sshd = await testServer({ env: { PATH: '/usr/bin:/bin' } });
  const local = localHost(sshd.home);
  onTestFinished(() => local.close());
  const rigs = [];
  for (let agent = 0; agent < AGENTS; agent++) {
    const { proxy, route } = await testProxy(sshd);
    proxy.delay(agent);
    const limits = { backoffMs: [1, 1, 1, 1, 1], slowRetryMs: 1, probeMs: 10 };
    rigs.push({ proxy, steps: plan(SEED * AGENTS + agent), ...(await testHost(route, { limits })) });
  }

  await Promise.all(
    rigs.map(async ({ host, proxy, steps }) => {
      async function inflict({ fault, lastsMs }: Step): Promise<void> {
        if (fault.startsWith('stall')) {
          proxy.stall();
          await sleep(lastsMs);
          if (fault === 'stall') return proxy.recover();
        }
        const noticed = statusOf(host, 'reconnecting');
        if (fault === 'go silent') {
          proxy.abandon();
          // What had arrived already may answer one probe.
          const probes = setInterval(() => host.status.type === 'connected' && host.connectNow(), 20);
          await noticed;
          clearInterval(probes);
        } else {
          proxy.cut();
          proxy.recover();
          await noticed;
        }
        await statusOf(host, 'connected');
        if (fault !== 'cut, and cut the next link') return;
        await sleep(lastsMs / 3);
        await inflict({ turn: {}, point: 0, fault: 'cut', lastsMs });
      }
      const uncut = await converse(local, steps, async () => undefined);
      expect(await converse(host, steps, inflict)).toEqual(uncut);
      await host.close();
    }),
  );

  await expect.poll(() => sshd.processes()).toEqual([]);
  expect([await readdir(sshd.tmp), await readdir(sshd.home)]).toEqual([[], []]);
}, 300_000);
