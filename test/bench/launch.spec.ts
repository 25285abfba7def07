import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { ROOT, type World } from '../support/world.ts';
import { EMPTY_WINDOW, end, launchBefore, start, timeToKey } from './launching.ts';
import { medians, memoryMiB, report, REST_MS, seedChat } from './measure.ts';

/** V8 first hands back the garbage of a launch after 30 s (`--gc-memory-reducer-start-delay-ms`). */
const SETTLED_MS = 40_000;

test.beforeEach(({ world }) => {
  for (let index = 0; index < 200; index++) seedChat(world, `Chat ${index}`, 20);
});

test('launch until the composer takes a key', async ({ world }) => {
  // The first program on a display has GTK look for OpenGL.
  await timeToKey(world, EMPTY_WINDOW, 'first');
  const emptyFirst = await launchBefore(world, EMPTY_WINDOW, 'empty');
  const first = await launchBefore(world, ROOT, 'data');
  const found = await medians(async () => ({
    empty: await timeToKey(world, EMPTY_WINDOW, 'empty'),
    app: await timeToKey(world, ROOT, 'data'),
  }));
  report('Launch until the composer takes a key', found.app, 'ms', 1.3, found.empty);
  report('The very first launch, once', first, 'ms', null, emptyFirst);
});

/** Nothing is attached until the memory has been read. */
async function atRest(world: World, folder: string, data: string) {
  const app = start(world, [folder, '--remote-debugging-port=0'], data);
  await sleep(REST_MS);
  const soon = memoryMiB(app.pid!);
  await sleep(SETTLED_MS - REST_MS);
  const memory = memoryMiB(app.pid!);
  const port = world.read(`${data}/DevToolsActivePort`).split('\n')[0];
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const rows = await browser.contexts()[0]!.pages()[0]!.locator('.session').count();
  const agents = world.agents().length;
  await end(app);
  return { soon, memory, rows, agents };
}

test('idle memory', async ({ world }) => {
  await timeToKey(world, EMPTY_WINDOW, 'empty');
  await launchBefore(world, ROOT, 'data');
  const found = await medians(async () => {
    const app = await atRest(world, ROOT, 'data');
    expect(app.rows).toBeGreaterThanOrEqual(50);
    // A stand-in shares Electron's pages, which lowers their PSS, so the baseline has as many beside it.
    const standIns = Array.from({ length: app.agents }, () =>
      spawn(join(world.bin, 'hermes'), ['-p', 'default', 'acp'], { env: { HERMES_HOME: world.hermesHome } }),
    );
    const empty = await atRest(world, EMPTY_WINDOW, 'empty');
    await Promise.all(standIns.map(end));
    return { app: app.memory, empty: empty.memory, appSoon: app.soon, emptySoon: empty.soon };
  });
  report('Idle memory', found.app, 'MiB', 1.25, found.empty);
  report('The same, 20 s after the launch', found.appSoon, 'MiB', 1.25, found.emptySoon);
});
