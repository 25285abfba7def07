import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { launchArguments, launchEnvironment, test } from '../support/app.ts';
import { ROOT, type World } from '../support/world.ts';
import { medians, memoryMiB, report, REST_MS } from './measure.ts';

/** Nothing is attached until it has settled. The page's first paint with content is the one that has the focused field. */
async function measure(world: World, folder: string) {
  const startedAt = Date.now();
  const app = spawn(process.execPath, [folder, ...launchArguments(world), '--remote-debugging-port=0'], {
    env: launchEnvironment(world),
    stdio: 'ignore',
  });
  await sleep(REST_MS);
  const memory = memoryMiB(app.pid!);
  const browser = await chromium.connectOverCDP(
    `http://127.0.0.1:${world.read('data/DevToolsActivePort').split('\n')[0]}`,
  );
  const paintedAt = await browser
    .contexts()[0]!
    .pages()[0]!
    .evaluate(() => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0]!.startTime);
  app.kill();
  await once(app, 'exit');
  return { launch: paintedAt - startedAt, memory };
}

test('launch and memory', async ({ world }) => {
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
});
