import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, launchArguments, launchEnvironment, test } from '../support/app.ts';
import { ROOT } from '../support/world.ts';
import { cpuMs, medians, report, REST_MS } from './measure.ts';

const SAMPLE_MS = 5000;

/** Playwright keeps a hidden page drawing, so this drives the app through the main process's inspector alone. */
test('idle after a turn', async ({ world }) => {
  const app = spawn(process.execPath, ['--inspect=0', ROOT, ...launchArguments(world)], {
    env: launchEnvironment(world),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const address = await new Promise<string>((resolve) =>
    createInterface({ input: app.stderr }).on('line', (line) => line.match(/ws:\S+/)?.forEach((url) => resolve(url))),
  );
  // Requiring 'electron' before Electron has set it up caches an empty module for good.
  await expect.poll(() => existsSync(join(world.home, 'data/petasos.db'))).toBe(true);
  const inspector = new WebSocket(address);
  await once(inspector, 'open');
  const onWindow = async (code: string) => {
    const expression = `process.getBuiltinModule('module').createRequire(process.execPath)('electron').BrowserWindow.getAllWindows()[0].${code}`;
    const params = { expression, awaitPromise: true };
    inspector.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params }));
    const [{ data }] = await once(inspector, 'message');
    return JSON.parse(data).result?.result.value;
  };
  const onPage = (code: string) => onWindow(`webContents.executeJavaScript(${JSON.stringify(code)})`);
  const idleCpu = async () => {
    await sleep(REST_MS);
    const { cpu } = await medians(async () => {
      const before = cpuMs(app.pid!);
      await sleep(SAMPLE_MS);
      return { cpu: ((cpuMs(app.pid!) - before) / SAMPLE_MS) * 100 };
    });
    return cpu;
  };

  await expect.poll(() => onPage('document.hasFocus() && document.activeElement.tagName')).toBe('TEXTAREA');
  await onWindow(`webContents.insertText('Hello')`);
  await onWindow(`webContents.sendInputEvent({ type: 'keyDown', keyCode: 'Enter' })`);
  await expect.poll(() => onPage('document.body.textContent')).toContain('You said');
  report('Idle CPU, visible, with a caret', await idleCpu(), '%', 1);
  await onWindow('hide()');
  await expect.poll(() => onPage('document.visibilityState')).toBe('hidden');
  report('Idle CPU, hidden', await idleCpu(), '%', 1);
  inspector.close();
  app.kill();
  await once(app, 'exit');
});
