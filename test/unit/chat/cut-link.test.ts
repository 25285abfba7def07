import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { followLink } from '#main/chat/link-follower';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall } from '#main/hermes/install';
import type { Host } from '#main/host/host';
import { RemoteHost } from '#main/host/remote/remote-host';
import type { Database } from '#main/store/database';
import { settingsSchema } from '#shared/settings';
import { toMarkdown } from '#shared/transcript/to-markdown';
import { startProxy } from '../../support/link-proxy';
import { startSshd } from '../../support/sshd';
import { signal, test } from '../../support/unit';
import { World } from '../../support/world';

/** Each script, and a number of ACP messages that its turn is sure to have. */
const SCRIPTS = [
  ['#markdown', 25],
  ['#tools', 12],
  ['#risky', 8],
  ['#edit', 9],
] as const;

const PLAN = (
  await fc.sample(
    fc.record({
      script: fc.constantFrom(...SCRIPTS),
      draw: fc.nat(),
      fault: fc.constantFrom('cut', 'stall', 'both'),
      allows: fc.boolean(),
    }),
    { seed: 5, numRuns: 200 },
  )
).map(({ script: [word, messages], draw, ...rest }, index) => ({
  ...rest,
  text: `Turn ${index} ${word}`,
  point: draw % messages,
}));

async function converse(world: World, host: Host, database: Database, inflict: (fault: string) => Promise<void>) {
  let passed = 0;
  let step = PLAN[0]!;
  const faults: Promise<void>[] = [];
  const log = (source: string, line: string) => {
    const isOfTurn = source === 'sent' ? /session\/prompt|outcome/.test(line) : source === 'received' && passed > 0;
    if (isOfTurn && passed++ === step.point) faults.push(inflict(step.fault));
  };
  const remote = host instanceof RemoteHost ? host : null;
  const hermes = new Hermes({
    host,
    log,
    appVersion: 'test',
    locate: (stop) => findInstall(host, { command: `${world.bin}/hermes` }, stop),
  });
  const server = { id: remote ? 'remote' : 'local', name: '', kind: 'local' as const };
  const workspace = new Workspace({ server, hermes, remote, database, log, settings: () => settingsSchema.parse({}) });
  if (remote) followLink(workspace, remote, signal);
  const chat = workspace.create('chat', world.project);
  chat.changed.add(
    ({ requests: [request] }) =>
      request &&
      chat.command({ type: 'answered', requestId: request.id, optionId: step.allows ? 'allow_once' : 'deny' }),
  );
  workspace.watch(chat, new AbortController().signal);

  for (step of PLAN) {
    passed = 0;
    const ended = new Promise((resolve) => chat.turnEnded.add(resolve));
    chat.send({ id: `${server.id} ${step.text}`, text: step.text });
    await ended;
    await Promise.all(faults);
  }
  await chat.reader.refresh();
  await chat.timeline.idle();
  expect([faults.length, chat.view.history.failure]).toEqual([PLAN.length, null]);
  const transcript = toMarkdown(chat.view.turns);
  await workspace.close();
  return transcript;
}

test(
  'with the link cut or stalled at 200 random points, the transcript equals the uncut one',
  { timeout: 600_000 },
  async ({ world, host, database }) => {
    const there = new World();
    const sshd = await startSshd({ home: there.home, shell: '/bin/sh' });
    const proxy = await startProxy(sshd.port);
    onTestFinished(() =>
      proxy
        .stop()
        .then(() => sshd.stop())
        .then(() => there.remove()),
    );
    const route = { type: 'ssh', destination: 'testbox', sshConfig: await sshd.configThrough(proxy.port) } as const;
    const quiet = () => undefined;
    const remote = new RemoteHost({
      route,
      local: host,
      log: quiet,
      relay: true,
      ask: async () => null,
      onBanner: quiet,
      limits: { backoffMs: [1, 1, 1, 1, 1] },
    });

    const inflict = async (fault: string) => {
      if (fault !== 'cut') {
        proxy.stall();
        await sleep(20);
      }
      const back = new Promise((resolve) =>
        remote.statusChanged.add(({ type }) => type === 'connected' && resolve(null)),
      );
      if (fault !== 'stall') proxy.cut();
      proxy.recover();
      if (fault !== 'stall') await back;
    };
    const [cut, uncut] = await Promise.all([
      converse(there, remote, database, inflict),
      converse(world, host, database, async () => undefined),
    ]);
    expect(cut).toBe(uncut);
    expect(uncut).toMatch(/Denied[^]*Turn 199/);
    expect(there.prompts()).toEqual(PLAN.map(({ text }) => text));

    await remote.close();
    await expect.poll(() => sshd.processes()).toEqual([]);
    expect(readdirSync(sshd.tmp)).toEqual([]);
  },
);
