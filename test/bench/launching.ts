import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, launchArguments, launchEnvironment } from '../support/app.ts';
import type { World } from '../support/world.ts';

export const EMPTY_WINDOW = join(import.meta.dirname, 'empty');

const KEY_EVERY_MS = 10;

/** Long enough for the app to save its compiled code. */
const FIRST_RUN_MS = 6000;

/** `data` names a data folder in the world's home. */
export function dataArgument(world: World, data: string) {
  return `--user-data-dir=${join(world.home, data)}`;
}

export function start(world: World, args: string[], data: string) {
  return spawn(process.execPath, [...args, ...launchArguments(world), dataArgument(world, data)], {
    env: launchEnvironment(world),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
}

export async function end(child: ChildProcess) {
  child.kill();
  await once(child, 'exit');
}

/**
 * From spawning Electron until the end of the frame that shows a key in its text area. The X server presses the key
 * again and again from before the launch, and no debugger is attached.
 */
export async function timeToKey(world: World, folder: string, data: string, thenRunMs = 0) {
  // With no window manager, keys go to the window under the pointer.
  execFileSync('xdotool', ['mousemove', '800', '500']);
  const often = ['--repeat', '1000000', '--repeat-delay', String(KEY_EVERY_MS)];
  const keys = spawn('xdotool', ['key', '--delay', '0', ...often, 'x']);
  const startedAt = Date.now();
  const app = start(world, ['--require', join(import.meta.dirname, 'first-key.cjs'), folder], data);
  try {
    for await (const line of createInterface({ input: app.stdout })) {
      if (!line.startsWith('first-key ')) continue;
      const { at, text }: { at: number; text: string } = JSON.parse(line.slice('first-key '.length));
      expect(text).toMatch(/^x+$/);
      return at - startedAt;
    }
    throw new Error(`${folder} ended before it took a key.`);
  } finally {
    await end(keys);
    execFileSync('xdotool', ['keyup', 'x']);
    await sleep(thenRunMs);
    if (app.exitCode === null && app.signalCode === null) await end(app);
  }
}

/** Fills the data folder as earlier launches would have, and gives the time of the very first. */
export async function launchBefore(world: World, folder: string, data: string) {
  const first = await timeToKey(world, folder, data, FIRST_RUN_MS);
  await timeToKey(world, folder, data, FIRST_RUN_MS / 3);
  return first;
}
