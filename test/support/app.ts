import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication, expect, type Page, type TestInfo } from '@playwright/test';
import { isRoot } from '../../scripts/programs.mjs';
import { lacksSandbox } from '../../scripts/sandbox.mjs';
import type { Platform } from '../../src/shared/platform.ts';
import { betweenTasks } from './main-process.ts';
import { type Serve, servers } from './server.ts';
import { ROOT, type StandInRelease, World } from './world.ts';

export { expect };

/** One window, by the names that people and screen readers use. */
export class Window {
  /** What the page has thrown. Any that a test has not taken out fail it. */
  readonly errors: string[] = [];

  constructor(
    readonly electron: ElectronApplication,
    readonly page: Page,
  ) {}

  get composer() {
    return this.page.getByRole('textbox', { name: 'Message', includeHidden: true });
  }

  get transcript() {
    return this.page.getByRole('log', { name: 'Transcript' });
  }

  get sessions() {
    return this.page.getByRole('navigation', { name: 'Sessions' });
  }

  get inspector() {
    return this.page.getByRole('complementary', { name: 'Inspector' });
  }

  get sheet() {
    return this.page.getByRole('alertdialog', { name: 'Permission request' });
  }

  get main() {
    return this.page.getByRole('main');
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  get status() {
    return this.page.locator('.status-line');
  }

  get bubbles() {
    return this.transcript.locator('.prompt-bubble');
  }

  get terminal() {
    return this.page.locator('.terminal-view:not([hidden]) .xterm-rows');
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  card(name: string) {
    return this.transcript.getByRole('group', { name });
  }

  /** The line that the last long turn's work folds into. */
  get fold() {
    return this.transcript.getByRole('button', { name: /^Worked for/ }).last();
  }

  async unfold() {
    if ((await this.fold.getAttribute('aria-expanded')) === 'false') await this.fold.click();
  }

  row(title: string) {
    return this.sessions.getByRole('listitem').filter({ has: this.page.getByText(title, { exact: true }) });
  }

  async open(title: string) {
    await this.row(title).getByRole('button').first().click();
    await expect(this.main.getByRole('heading', { level: 1 }).first()).toHaveText(title);
  }

  async choose(item: string | RegExp) {
    await this.page.getByRole('menu').getByText(item, { exact: true }).first().click();
  }

  async rowMenu(title: string, item: string) {
    await this.row(title).getByRole('button', { name: 'More actions' }).click();
    await this.choose(item);
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press('Enter');
    await expect(this.composer).toHaveValue('');
  }

  async ready() {
    await expect(this.status).toHaveText('Ready');
  }

  /** Sends, and waits for the end of a reply with these words. */
  async ask(text: string, reply = `You said: ${text}`) {
    await this.send(text);
    await this.finished(reply);
  }

  async finished(reply: string) {
    await expect(this.transcript).toContainText(reply);
    await expect(this.button('Stop')).toBeHidden();
  }

  get queue() {
    return this.page.getByRole('region', { name: 'Queue' });
  }

  async attach(...paths: string[]) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button('Attach images').click();
    await (await chooser).setFiles(paths);
  }

  /** Opens the command palette and runs the first entry with these words. */
  async palette(words: string) {
    await this.main.waitFor();
    await this.page.keyboard.press('Control+k');
    await this.page.getByRole('combobox', { name: 'Action, chat or server' }).pressSequentially(words);
    await expect(this.page.getByRole('option').first()).toContainText(words);
    await this.page.keyboard.press('Enter');
  }

  hide() {
    return this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.hide());
  }

  /** Chooses a command in the native menu. */
  menu(command: string) {
    return this.electron.evaluate(({ Menu }, id) => Menu.getApplicationMenu()!.getMenuItemById(id)!.click(), command);
  }

  clipboard() {
    return this.electron.evaluate(({ clipboard }) => clipboard.readText());
  }

  async resize(width: number, height: number) {
    await this.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
      { width, height },
    );
    await expect.poll(() => this.page.evaluate(() => innerWidth)).toBe(width);
  }

  async zoom(percent: number) {
    await this.electron.evaluate(
      ({ BrowserWindow }, factor) => BrowserWindow.getAllWindows()[0]!.webContents.setZoomFactor(factor),
      percent / 100,
    );
    await expect.poll(() => this.page.evaluate(() => devicePixelRatio)).toBe(percent / 100);
  }

  /** The system's save dialog is the one part that a test cannot drive. */
  async saveTo(filePath: string) {
    await this.electron.evaluate(({ dialog }, path) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: path });
    }, filePath);
  }

  async quit() {
    await this.electron.evaluate(({ dialog }) => {
      dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false });
    });
    await this.electron.close();
  }

  async kill() {
    const process = this.electron.process();
    const gone = new Promise((resolve) => process.once('exit', resolve));
    process.kill('SIGKILL');
    await gone;
  }
}

/** The built file behind one of the page's addresses. */
export function scriptPath(url: string) {
  return join(ROOT, 'out/renderer', new URL(url).pathname);
}

export interface LaunchOptions {
  args?: string[];
  env?: Record<string, string>;
  /** With this, the last chat comes back, where otherwise a new one starts in the project. */
  again?: boolean;
  /** A program that starts Electron with the arguments that it is given. */
  executablePath?: string;
  /** Has windows, menus and notifications behave as on that system. See `as-platform.ts`. */
  platform?: Platform;
}

export function launchEnvironment({ home, bin }: World) {
  return {
    HOME: home,
    PATH: `${bin}:/usr/bin:/bin`,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    DISPLAY: process.env.DISPLAY ?? '',
  };
}

/** Chromium's sandbox is on wherever it can start. */
function sandboxArguments() {
  return isRoot || lacksSandbox(process.execPath) ? ['--no-sandbox'] : [];
}

export function launchArguments(world: World) {
  return ['--disable-gpu', ...sandboxArguments(), '--no-proxy-server', `--user-data-dir=${join(world.home, 'data')}`];
}

/** @released */
export async function launchApp(
  world: World,
  { args = [], env, again, platform, executablePath = process.execPath }: LaunchOptions = {},
) {
  const electron = await _electron.launch({
    executablePath,
    args: [
      platform ? join(ROOT, 'test/support/as-platform.ts') : ROOT,
      ...launchArguments(world),
      ...(again ? [] : ['--cwd', world.project]),
      ...args,
    ],
    env: { ...launchEnvironment(world), ...(platform && { AS_PLATFORM: platform }), ...env },
    colorScheme: null,
    // Or Playwright would turn it off.
    chromiumSandbox: true,
    timeout: 120_000,
  });
  return new Window(betweenTasks(electron), await electron.firstWindow({ timeout: 120_000 }));
}

/** The text is printed with the failure, for a run whose files are not kept. */
async function recordFailure({ page }: Window, testInfo: TestInfo) {
  await page.screenshot({ path: testInfo.outputPath('window.png') });
  const text = await page.getByRole('main').innerText({ timeout: 5000 });
  await testInfo.attach('The end of the chat', {
    body: text.replace(/\s+/g, ' ').slice(-300),
    contentType: 'text/plain',
  });
}

export const test = base.extend<
  {
    world: World;
    launch: (options?: LaunchOptions) => Promise<Window>;
    app: Window;
    serve: Serve;
  },
  { display: void; release: StandInRelease | undefined; standIn: void }
>({
  release: [undefined, { scope: 'worker', option: true }],
  // By the environment, so that it holds for every world that a test makes, a server's too.
  standIn: [
    async ({ release }, use) => {
      if (release) process.env.STAND_IN = release;
      await use();
    },
    { scope: 'worker', auto: true },
  ],
  // The clipboard and the focus belong to a display, so each worker has its own.
  display: [
    async ({}, use) => {
      if (process.platform !== 'linux') return use();
      const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'], {
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      process.env.DISPLAY = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
      await use();
      xvfb.kill();
    },
    { scope: 'worker', auto: true },
  ],
  world: async ({}, use) => {
    const world = new World();
    await use(world);
    world.remove();
  },
  serve: servers,
  // It names `serve` so that the app quits before its servers stop.
  launch: async ({ world, serve: _serve }, use, testInfo) => {
    const running = new Set<Window>();
    const launched: Window[] = [];
    await use(async (options) => {
      const window = await launchApp(world, options);
      launched.push(window);
      running.add(window);
      window.electron.process().once('exit', () => running.delete(window));
      window.page.on('pageerror', (error) => window.errors.push(error.stack ?? error.message));
      return window;
    });
    for (const window of running) {
      if (testInfo.status !== testInfo.expectedStatus) await recordFailure(window, testInfo).catch(() => undefined);
      await window.quit();
    }
    expect(launched.flatMap(({ errors }) => errors)).toEqual([]);
  },
  app: async ({ launch }, use) => use(await launch()),
});
