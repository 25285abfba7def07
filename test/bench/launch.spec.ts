import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { launchArguments, launchEnvironment, test } from '../support/app.ts';
import { ROOT, type World } from '../support/world.ts';
import { cpuMs, medians, memoryMiB, report } from './measure.ts';

const SETTLE_MS = 8000;
const IDLE_MS = 10_000;

/** Nothing is attached until it has settled. The page's first paint with content is the one that has the focused field. */
async function measure(world: World, folder: string) {
  const startedAt = Date.now();
  const app = spawn(process.execPath, [folder, ...launchArguments(world), '--remote-debugging-port=0'], {
    env: launchEnvironment(world),
    stdio: 'ignore',
  });
  await sleep(SETTLE_MS);
  const memory = memoryMiB(app.pid!);
  const before = cpuMs(app.pid!);
  await sleep(IDLE_MS);
  const cpu = ((cpuMs(app.pid!) - before) / IDLE_MS) * 100;
  const browser = await chromium.connectOverCDP(
    `http://127.0.0.1:${world.read('data/DevToolsActivePort').split('\n')[0]}`,
  );
  const paintedAt = await browser
    .contexts()[0]!
    .pages()[0]!
    .evaluate(() => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0]!.startTime);
  app.kill();
  await once(app, 'exit');
  return { launch: paintedAt - startedAt, memory, cpu };
}

test('launch and idle', async ({ world }) => {
  const found = await medians(async () => {
    // The stand-in shares Electron's pages, which lowers their PSS, so the baseline has one beside it too.
    const standIn = spawn(join(world.bin, 'hermes'), ['-p', 'default', 'acp'], {
      env: { HERMES_HOME: world.hermesHome },
    });
    const empty = await measure(world, join(import.meta.dirname, 'empty'));
    standIn.kill();
    return { ...(await measure(world, ROOT)), emptyLaunch: empty.launch, emptyMemory: empty.memory };
  });
  report('Launch until the composer is drawn', found.launch, 'ms', 1.5, found.emptyLaunch);
  report('Idle memory', found.memory, 'MiB', 1.3, found.emptyMemory);
  report('Idle CPU, visible', found.cpu, '%', 1);
});

test('idle while hidden', async ({ app }) => {
  await app.ask('Hello');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.hide());
  await sleep(SETTLE_MS);
  const pid = app.electron.process().pid!;
  const { cpu } = await medians(async () => {
    const before = cpuMs(pid);
    await sleep(IDLE_MS / 2);
    return { cpu: ((cpuMs(pid) - before) / (IDLE_MS / 2)) * 100 };
  });
  report('Idle CPU, hidden', cpu, '%', 1);
});
