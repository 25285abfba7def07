import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { fileTabOf } from '../support/file-tab.ts';
import { noisePng } from '../support/images.ts';
import { checkScreen } from '../support/screens.ts';

test('a file on another computer is named as such, and looked for only once the user agrees', async ({
  world,
  app,
}) => {
  symlinkSync('/net/localhost/out', join(world.project, 'out'));
  world.faults({ replies: { Show: [{ text: '![Chart](out/a.png)\n\nMEDIA:/net/localhost/b.png\n\nThat is all.' }] } });
  await app.ask('Show', 'That is all.');
  await expect(app.transcript.locator('.file-chip')).toHaveText(['Chart on localhost', 'b.png on localhost']);
  const file = fileTabOf(app);
  await file.open('Chart');
  await expect(file.panel).toContainText('This file is on another computer');
  await checkScreen(app, 'other-computer');
  await app.button('Connect to localhost').click();
  await expect(file.panel).toContainText('This file does not exist');
  await expect(app.transcript).toContainText('/net/localhost/b.png does not exist.');
});

test("the page can load no file but its own, since on Windows that could be a share's", async ({ world, app }) => {
  const url = `file://${world.write('picture.png', noisePng(9, 9))}`;
  await app.ready();
  const load = (src: string) =>
    Object.assign(new Image(), { src })
      .decode()
      .then(
        () => 'loaded',
        () => 'refused',
      );
  expect(await app.page.evaluate(load, url)).toBe('refused');

  const isServed = (address: string) =>
    app.electron.evaluate(
      ({ net }, asked) =>
        net.fetch(asked).then(
          ({ ok }) => ok,
          () => false,
        ),
      address,
    );
  expect(await isServed('petasos://app/index.html')).toBe(true);
  const outside = ['../main/index.js', 'assets/..%2f..%2fmain/index.js', 'assets/..\\..\\main/index.js'];
  for (const address of ['petasos://other/index.html', ...outside.map((path) => `petasos://app/${path}`)])
    expect(await isServed(address), address).toBe(false);
});
