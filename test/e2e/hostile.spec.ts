import { existsSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { noisePng } from '../support/images.ts';

test('hostile text stays text, and a remote image loads only on a click', async ({ world, launch }) => {
  const requests: string[] = [];
  const server = createServer(({ url }, response) => {
    requests.push(url!);
    response.writeHead(200, { 'content-type': 'image/png' }).end(noisePng(9, 9));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tag = `<img src="${site}/tag" onerror="document.title='ran'">`;
  const folder = `${world.home}/$(touch ran); '"`;
  world.write(`${folder.slice(world.home.length)}/file`, '');
  const text = `${tag}\n\n![pic](${site}/pic)\n\n$\\href{${site}/math}{x}$\n\n\`\`\`mermaid\ngraph LR; A["${tag.replaceAll('"', "'")}"]\n\`\`\`\n\nOver`;
  world.seed('a', [tag, text], { title: tag, folder });
  const app = await launch();
  await app.open(tag);
  await app.ask(tag, 'You said');
  await expect(app.transcript.locator('.diagram')).toHaveCount(1);
  await expect(app.bubbles).toHaveText([tag, tag]);
  expect([requests, await app.page.title(), existsSync(join(world.home, 'ran'))]).toEqual([[], 'Petasos', false]);
  await app.button(/Load pic/).click();
  await expect(app.transcript.getByRole('img', { name: 'pic' })).toHaveJSProperty('naturalWidth', 9);
  expect(requests).toEqual(['/pic']);

  await app.page.evaluate((url) => fetch(url).catch(() => null), `${site}/fetched`);
  await app.page.evaluate((url) => void (location.href = url), `${site}/page`);
  expect([await app.page.evaluate(() => location.protocol), requests]).toEqual(['petasos:', ['/pic']]);
  server.close().closeAllConnections();
});

test('the page is sandboxed, runs no inline script, gets no other permission, and opens only safe links', async ({
  world,
  app,
}) => {
  await app.ready();
  const opened = await app.electron.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  const found = await app.page.evaluate(async (project) => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    for (const url of [`file://${project}/notes.txt`, 'made-up://x', 'mailto:nobody@example.invalid']) open(url);
    const states = await Promise.all(
      (['camera', 'geolocation', 'clipboard-read'] as PermissionName[]).map((name) =>
        navigator.permissions.query({ name }),
      ),
    );
    return {
      globals: ['ran', 'require', 'process'].filter((name) => name in window),
      states: states.map(({ state }) => state),
    };
  }, world.project);
  expect(found).toEqual({ globals: [], states: ['denied', 'denied', 'denied'] });
  await expect.poll(() => opened.jsonValue()).toEqual(['mailto:nobody@example.invalid']);
  const preferences = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((page) => Reflect.get(page, 'getLastWebPreferences').call(page)),
  );
  expect(preferences).toMatchObject([
    { sandbox: true, contextIsolation: true, nodeIntegration: false, webSecurity: true, webviewTag: false },
  ]);
});

test('a call with the wrong arguments, or no such call, is refused', async ({ world, app }) => {
  await app.ready();
  const replies = await app.page.evaluate((project) => {
    const { call } = Reflect.get(window, 'petasos');
    return Promise.all([
      call('chat.send', { chatId: 5 }),
      call('constructor'),
      call('files.loadWebImage', `file://${project}/notes.txt`),
    ]);
  }, world.project);
  expect(replies.map(({ failure }) => failure.kind)).toEqual(['invalid', 'invalid', 'invalid']);
});

test('our data and log are readable by their owner only', async ({ world, app }) => {
  await app.ask('Hello');
  for (const file of ['petasos.db', 'logs/petasos.log'])
    expect(statSync(join(world.home, 'data', file)).mode & 0o077).toBe(0);
});
