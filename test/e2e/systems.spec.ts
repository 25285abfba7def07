import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test, type Window } from '../support/app.ts';
import type { DesktopState } from '../support/as-platform.ts';

declare const desktop: DesktopState;

/** What a user who looks at another program can see or hear of the app. */
const signsOf = (app: Window) => () =>
  app.electron.evaluate(() => ({
    notifications: desktop.open.map(({ body }) => body),
    bounces: desktop.bounces.length > 0,
    flashes: desktop.isFlashing,
    inTaskbar: desktop.isMinimized,
    badge: desktop.badge,
    overlay: desktop.overlay,
    tray: desktop.tray?.tip,
  }));

const NO_SIGNS = { notifications: [], bounces: false, flashes: false, inTaskbar: false, badge: 0, overlay: null };

const setDesktop = (app: Window, change: Partial<DesktopState>) =>
  app.electron.evaluate((_electron, given) => void Object.assign(desktop, given), change);

const isVisible = (app: Window) => () =>
  app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.isVisible());

async function closeWindow(app: Window) {
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
  await expect.poll(isVisible(app)).toBe(false);
}

const permission = (command: string) => ({
  ask: {
    options: [{ optionId: 'yes', kind: 'allow_once', name: 'Yes' }],
    toolCall: { toolCallId: 'a', rawInput: { command } },
  },
});

const SIGNS = {
  linux: { notifications: ['Needs your permission: cat &lt;a&gt;'], flashes: true, inTaskbar: true, badge: 1 },
  darwin: { notifications: ['Needs your permission: cat <a>'], bounces: true, badge: 1 },
  win32: {
    notifications: ['Needs your permission: cat <a>'],
    flashes: true,
    inTaskbar: true,
    overlay: '1 request is waiting',
  },
};

for (const platform of ['linux', 'darwin', 'win32'] as const) {
  test(`on ${platform}, a request calls the user to a closed window until it is over`, async ({ world, launch }) => {
    world.faults({
      turns: {
        Go: [{ until: 'first' }, permission('cat <a>'), { until: 'second' }, permission('ls'), { until: 'never' }],
      },
    });
    const app = await launch({ platform });
    expect(await app.electron.evaluate(() => [desktop.appId, desktop.askedToNotify])).toEqual([
      platform === 'win32' ? 'app.petasos.unpackaged' : undefined,
      platform === 'darwin',
    ]);
    await app.button('Settings').click();
    await app.dialog.getByLabel('Close to the tray').check();
    await app.button('Close').click();
    await app.send('Go');
    await closeWindow(app);
    world.release('first');
    const waiting = { ...NO_SIGNS, ...SIGNS[platform], tray: 'Petasos: 1 request is waiting' };
    await expect.poll(signsOf(app)).toEqual(waiting);
    const icon = await app.electron.evaluate(() => [desktop.tray!.image!.isEmpty(), desktop.tray!.image!.getSize()]);
    expect(await app.electron.evaluate(() => desktop.tray!.title)).toBe(platform === 'darwin' ? '1' : undefined);
    expect(icon).toEqual([false, platform === 'darwin' ? { width: 18, height: 18 } : { width: 32, height: 32 }]);

    await app.electron.evaluate(() => void desktop.tray!.menu!.items[0]!.click());
    await expect(app.sheet).toBeFocused();
    await expect.poll(isVisible(app)).toBe(true);
    await app.page.keyboard.press('1');
    await expect.poll(signsOf(app)).toEqual({ ...NO_SIGNS, tray: 'Petasos' });

    await closeWindow(app);
    await setDesktop(app, { notifications: platform === 'linux' ? 'unsupported' : 'refused' });
    world.release('second');
    await expect.poll(signsOf(app)).toEqual({ ...waiting, notifications: [] });
    await expect.poll(() => app.electron.evaluate(() => desktop.beeps)).toBe(1);
    await expect.poll(() => world.read('data/logs/petasos.log')).toContain('Could not show a notification');
    await app.button('Stop').dispatchEvent('click');
    await expect.poll(signsOf(app)).toEqual({ ...NO_SIGNS, tray: 'Petasos' });
  });
}

test('a request that expires takes its signs with it', async ({ world, launch }) => {
  const brief = { ask: { ...permission('ls').ask, _meta: { petasos: { limitMs: 1000 } } } };
  world.faults({ turns: { Go: [{ until: 'ask' }, brief, { until: 'never' }] } });
  const app = await launch({ platform: 'win32' });
  await app.send('Go');
  await app.hide();
  await setDesktop(app, { notifications: 'refused' });
  world.release('ask');
  await expect.poll(() => app.electron.evaluate(() => desktop.beeps)).toBe(1);
  await expect.poll(signsOf(app)).toEqual(NO_SIGNS);
});

test('a question and a masked prompt call the user as a request does', async ({ world, launch }) => {
  world.extend();
  const app = await launch({ platform: 'win32' });
  await app.ready();
  await app.hide();
  for (const prompt of ['Paint it #ask', 'Install it #sudo']) {
    await app.send(prompt);
    const notifications = expect.arrayContaining([expect.stringMatching(/^Needs your answer: /)]);
    await expect.poll(signsOf(app)).toEqual({ ...NO_SIGNS, ...SIGNS.win32, notifications });
    await app.button('Stop').dispatchEvent('click');
    await expect.poll(signsOf(app)).toEqual(NO_SIGNS);
    await expect(app.button('Stop')).toBeHidden();
  }
});

test("a server's prompt for a passphrase calls the user too", async ({ serve, launch }) => {
  const { sshd, flags } = await serve();
  execFileSync('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'open sesame', '-f', join(sshd.folder, 'id')]);
  const app = await launch({ ...flags, platform: 'darwin' });
  await app.dialog.getByRole('textbox').fill('wrong');
  await app.hide();
  await app.button('Continue').dispatchEvent('click');
  await expect
    .poll(signsOf(app))
    .toMatchObject({ notifications: [expect.stringMatching(/passphrase/i)], bounces: true });
  await app.electron.evaluate(() => void desktop.open[0]!.emit('click'));
  await expect.poll(isVisible(app)).toBe(true);
  await app.dialog.getByRole('textbox').fill('open sesame');
  await app.button('Continue').click();
  await expect.poll(signsOf(app)).toEqual(NO_SIGNS);
});

test('on a Mac, a closed window comes back for a menu command, the Dock, a request and the question on quitting', async ({
  world,
  launch,
}) => {
  world.faults({ turns: { Go: [{ until: 'ask' }, permission('ls'), { until: 'never' }] } });
  const app = await launch({ platform: 'darwin' });
  await app.send('Go');
  const comesBack = async (act: () => unknown) => {
    await closeWindow(app);
    await act();
    await expect.poll(isVisible(app)).toBe(true);
  };
  await comesBack(() => app.menu('settings'));
  await app.button('Close').click();
  await comesBack(() => app.electron.evaluate((electron) => electron.app.emit('activate', {}, false)));
  await setDesktop(app, { isActive: true });
  await comesBack(() => world.release('ask'));
  await comesBack(async () => {
    const isOnWindow = await app.electron.evaluate(
      (electron) =>
        new Promise((resolve) => {
          electron.dialog.showMessageBox = async (first: unknown) => {
            resolve(first === electron.BrowserWindow.getAllWindows()[0]);
            return { response: 1, checkboxChecked: false };
          };
          electron.app.quit();
        }),
    );
    expect(isOnWindow).toBe(true);
  });
});

test('on a Mac, a window that is closed in full screen hides only once it has left it', async ({ launch }) => {
  const app = await launch({ platform: 'darwin' });
  await app.ready();
  const steps = await app.electron.evaluate(({ BrowserWindow }) => {
    const window = BrowserWindow.getAllWindows()[0]!;
    const taken: string[] = [];
    window.isFullScreen = () => true;
    window.setFullScreen = (isOn) => void taken.push(`full screen ${isOn}`);
    window.hide = () => void taken.push('hide');
    window.emit('close', { preventDefault: () => taken.push('stay') });
    taken.push('left');
    window.emit('leave-full-screen');
    return taken;
  });
  expect(steps).toEqual(['full screen false', 'stay', 'left', 'hide']);
});

test('when Windows logs off in a turn, nothing is asked, and the window and its words come back', async ({
  launch,
}) => {
  const first = await launch({ platform: 'win32' });
  await first.send('Talk #slow5000');
  await expect(first.transcript).toContainText('w3');
  await first.resize(1111, 666);
  const gone = first.electron.waitForEvent('close');
  await first.electron
    .evaluate(({ BrowserWindow, app }) => {
      // The system waits for nothing that follows the event.
      app.quit = () => void setImmediate(() => process.kill(process.pid, 'SIGKILL'));
      BrowserWindow.getAllWindows()[0]!.emit('session-end', { reasons: ['logoff'] });
    })
    .catch(() => undefined);
  await gone;
  const app = await launch({ again: true });
  await expect(app.transcript).toContainText('w3');
  expect(await app.page.evaluate(() => innerWidth)).toBe(1111);
});
