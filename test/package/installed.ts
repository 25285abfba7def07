import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium, type ElectronApplication, type Page } from '@playwright/test';
import { expectExtension, releaseIn, startModel, useRealHermes } from '../hermes/real.ts';
import { test as base, expect, launchEnvironment, type LaunchOptions, Window } from '../support/app.ts';
import { readTree } from '../support/disk-tree.ts';
import { stripOf } from '../support/undo.ts';
import { ROOT, type World } from '../support/world.ts';

/** For a test's name, so that a report says what it ran on. */
export const HERMES = process.env.HERMES_BIN ? 'real Hermes' : 'the stand-in';

/** Runs a program as from a user's shell, without what npm and our test runner put in the environment. */
export async function run([program, ...args]: string[], cwd: string, changes: Record<string, string> = {}) {
  const ours = /^(npm_(?!config_(registry|cache)$)|ELECTRON_RUN_AS_NODE$|INIT_CWD$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
  env.PATH = env.PATH?.replaceAll(/[^:]*node_modules\/\.bin:/g, '');
  return (await promisify(execFile)(program!, args, { cwd, env: { ...env, ...changes }, maxBuffer: 2 ** 26 })).stdout;
}

const OUT_OF_REACH = new Proxy({} as ElectronApplication, {
  get() {
    throw new Error("An installed app's main process cannot be inspected.");
  },
});

/** Playwright's Electron driver needs --inspect, which a fuse turns off. This has the page alone, over CDP. */
class InstalledWindow extends Window {
  constructor(
    readonly child: ChildProcess,
    page: Page,
  ) {
    super(OUT_OF_REACH, page);
  }

  override async quit() {
    this.child.kill('SIGTERM');
    expect(await once(this.child, 'exit')).toEqual([0, null]);
  }
}

function debuggerAddress(child: ChildProcess) {
  let printed = '';
  return new Promise<string>((resolve, reject) => {
    child.stderr!.on('data', (chunk) => {
      printed += chunk;
      const address = /DevTools listening on (\S+)\n/.exec(printed)?.[1];
      if (address) resolve(address);
    });
    child.once('error', reject).once('exit', () => reject(new Error(`It ended at once:\n${printed}`)));
  });
}

interface Fixtures {
  start: (command: string[], options?: LaunchOptions) => Promise<InstalledWindow>;
  /** Gives that world a Hermes with the extension: the real one where HERMES_BIN is set, else the stand-in. */
  hermesIn: (world: World) => void;
}

export const test = base.extend<Fixtures, { outside: string; packaged: string }>({
  // Out of reach of the checkout's node_modules.
  outside: [
    async ({}, use) => {
      const folder = realpathSync(mkdtempSync(join(tmpdir(), 'petasos-installed-')));
      await use(folder);
      // Electron's own fs takes an .asar for a folder.
      await run(['rm', '-rf', folder], ROOT);
    },
    { scope: 'worker' },
  ],
  packaged: [
    async ({ outside }, use) => {
      await run(['npm', 'run', 'package', '--', '--dir', `-c.directories.output=${join(outside, 'dist')}`], ROOT);
      await run(['sh', '-c', 'mv dist/linux*-unpacked "My Apps"'], outside);
      await use(join(outside, 'My Apps'));
    },
    { scope: 'worker', timeout: 900_000 },
  ],
  hermesIn: async ({}, use) => {
    const model = process.env.HERMES_BIN ? await startModel() : null;
    await use((world) => {
      if (!model) return world.extend();
      useRealHermes(world, model.url, { extended: true });
      console.log(`Hermes ${releaseIn(world)}`);
    });
    model?.stop();
  },
  // It names `serve` so that the app quits before its servers stop.
  start: async ({ world, serve: _serve }, use) => {
    const children: ChildProcess[] = [];
    const errors: string[] = [];
    await use(async ([program, ...flags], { args = [], env, again } = {}) => {
      const own = [
        '--disable-gpu',
        '--no-proxy-server',
        '--remote-debugging-port=0',
        `--user-data-dir=${join(world.home, 'data')}`,
      ];
      const child = spawn(program!, [...flags, ...own, ...(again ? [] : ['--cwd', 'project']), ...args], {
        cwd: world.home,
        env: { ...launchEnvironment(world), ...env },
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      children.push(child);
      const context = (await chromium.connectOverCDP(await debuggerAddress(child))).contexts()[0]!;
      const page = context.pages()[0] ?? (await context.waitForEvent('page'));
      page.setDefaultTimeout(60_000);
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
      return new InstalledWindow(child, page);
    });
    for (const child of children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null)) {
      child.kill('SIGTERM');
      // A failed test can leave a turn running, and then the app asks before it quits.
      const insist = setTimeout(() => child.kill('SIGKILL'), 20_000);
      await once(child, 'exit');
      clearTimeout(insist);
    }
    expect(errors).toEqual([]);
  },
});

export async function useShell(app: Window) {
  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await app.button('Launch').click();
  await app.choose('Shell');
  await expect(app.terminal).toContainText(/[$#] /);
  await app.page.keyboard.type('echo sum$((20+22))\n');
  await expect(app.terminal).toContainText('sum42');
  await app.page.getByRole('tab', { name: 'Chat' }).click();
}

/** Has a command edit, move, delete and make files, and takes that back. `there` is where Hermes runs. */
export async function changeAndUndo(app: Window, there: World) {
  there.write('project/old.txt', 'moving\n');
  there.write('project/gone.txt', 'going\n');
  const before = readTree(there.project);
  await app.ask('Tidy up #shelledit', 'has changed the files');
  await expect(app.page.getByRole('region', { name: 'Extension' })).toContainText(/All \d+ features are on/);
  await expectExtension(app, true);
  await expect(stripOf(app)).toContainText('4 files changed');
  expect(readTree(there.project)).toEqual({
    'notes.txt': 'alpha\nbeta\ngamma\ndelta\n',
    'moved.txt': 'moving\n',
    'made.bin': expect.any(String),
  });
  await app.button('Undo').click();
  await expect(app.button('Redo')).toBeVisible();
  expect(readTree(there.project)).toEqual(before);
}
