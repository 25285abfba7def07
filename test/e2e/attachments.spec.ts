import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Window } from '../support/app.ts';
import { noisePng } from '../support/images.ts';
import { ROOT, type World } from '../support/world.ts';

const chips = (app: Window) => app.page.getByRole('list', { name: 'Attachments' }).getByRole('button');

function transfer(app: Window, type: 'paste' | 'drop', content: { name: string; base64: string } | { text: string }) {
  return app.composer.evaluate(
    (composer, [kind, given]) => {
      const data = new DataTransfer();
      if ('text' in given) data.setData('text/plain', given.text);
      else data.items.add(new File([Uint8Array.fromBase64(given.base64)], given.name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      composer.dispatchEvent(kind === 'paste' ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
    },
    [type, content] as const,
  );
}

test('a 9 MB screenshot is shrunk and sent alone, and is still there after a restart', async ({ world, launch }) => {
  const first = await launch();
  await transfer(first, 'paste', { name: 'image.png', base64: noisePng(2000, 1500).toString('base64') });
  await expect(chips(first)).toHaveCount(1);
  await first.button('Send').click();
  await first.finished('You said');
  const [image] = world.received('session/prompt')[0]!.params.prompt;
  expect(image).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
  expect(image!.data!.length).toBeLessThan(2e6);
  await first.quit();
  const sent = (await launch({ again: true })).transcript.getByRole('img', { name: 'image.png' });
  await expect.poll(() => sent.evaluate((element: HTMLImageElement) => element.naturalWidth)).toBe(1568);
});

/** Sends images of `test/fixtures/images`, and gives what Hermes got, with the colours near two opposite corners. */
async function sendImages(app: Window, world: World, names: string[]) {
  await app.attach(...names.map((name) => join(ROOT, 'test/fixtures/images', name)));
  await expect(chips(app)).toHaveCount(names.length);
  await app.button('Send').click();
  await app.finished('You said');
  const sent = world.received('session/prompt')[0]!.params.prompt.map(({ data }) => data!);
  const seen = await app.electron.evaluate(
    ({ nativeImage }, all) =>
      all.map((data) => {
        const image = nativeImage.createFromDataURL(`data:image/jpeg;base64,${data}`);
        const { width, height } = image.getSize();
        const colourAt = (x: number, y: number) => {
          const [blue, green, red] = image.crop({ x, y, width: 1, height: 1 }).toBitmap();
          return [red!, green!, blue!].map((value) => (value > 200 ? 'f' : value < 50 ? '0' : '?')).join('');
        };
        return { width, height, topRight: colourAt(width - 4, 4), bottomLeft: colourAt(4, height - 4) };
      }),
    sent,
  );
  return { sent, seen };
}

test('PNG, WebP, GIF, AVIF and TIFF each go as a JPEG, white where they were transparent', async ({ world, app }) => {
  const names = ['png', 'webp', 'gif', 'avif', 'tiff'].map((ending) => `half.${ending}`);
  const { sent, seen } = await sendImages(app, world, names);
  expect(sent.map((data) => Buffer.from(data, 'base64').toString('hex', 0, 2))).toEqual(names.map(() => 'ffd8'));
  expect(seen).toEqual(names.map(() => ({ width: 64, height: 32, topRight: 'fff', bottomLeft: 'f00' })));
});

test('a BMP goes as a JPEG too', async ({ world, app }) => {
  const { seen } = await sendImages(app, world, ['half.bmp']);
  expect(seen).toEqual([{ width: 64, height: 32, topRight: 'fff', bottomLeft: 'f00' }]);
});

test('a photo is turned upright, and its metadata stays behind', async ({ world, app }) => {
  const { sent, seen } = await sendImages(app, world, ['turned.jpg']);
  expect(seen).toEqual([{ width: 32, height: 64, topRight: 'f00', bottomLeft: 'fff' }]);
  expect(Buffer.from(sent[0]!, 'base64').toString('latin1')).not.toMatch(/Exif|Taken at home/);
});

test('each bad image gets its own message and the draft stays, and five together fit one message', async ({
  world,
  app,
}) => {
  await app.composer.fill('My draft');
  await app.attach(
    world.write('broken.png', 'no image'),
    world.write('vast.png', noisePng(8, 8, [30_000, 30_000])),
    world.write('phone.heic', 'x'),
  );
  await expect(app.page.getByText('broken.png is damaged')).toBeVisible();
  await expect(app.page.getByText('vast.png has more than 100 megapixels')).toBeVisible();
  await expect(app.page.getByText('phone.heic is HEIC')).toBeVisible();
  await app.attach(...[1, 2, 3, 4, 5, 6].map((index) => world.write(`${index}.png`, noisePng(900, 700))));
  await expect(app.page.getByText('at most 5 images, so 6.png was left out')).toBeVisible();
  await expect(app.composer).toHaveValue('My draft');
  await app.composer.press('Enter');
  await app.finished('You said: My draft');
  const images = world.received('session/prompt')[0]!.params.prompt.slice(1);
  expect(images).toHaveLength(5);
  expect(images.map(({ data }) => data).join('').length).toBeLessThan(2e6);
});

test('a queued message keeps its image through a restart of the app', async ({ world, launch }) => {
  const first = await launch();
  await first.send('#wait600');
  await transfer(first, 'drop', { name: 'a.png', base64: noisePng(20, 20).toString('base64') });
  await expect(chips(first)).toHaveCount(1);
  await first.send('Later');
  await expect(first.queue).toContainText('1 attached');
  await first.kill();
  const app = await launch({ again: true });
  await app.button('Resume').click();
  await app.finished('You said: Later');
  expect(
    world
      .received('session/prompt')
      .at(-1)!
      .params.prompt.map(({ type }) => type),
  ).toEqual(['text', 'image']);
});

test('a Hermes that takes no images is offered none', async ({ world, launch }) => {
  world.faults({ greeting: { agentCapabilities: { loadSession: true } } });
  const app = await launch();
  await expect(app.button('Attach files')).toBeVisible();
  await transfer(app, 'drop', { name: 'a.png', base64: noisePng(20, 20).toString('base64') });
  await expect(app.page.getByText('This Hermes takes no images')).toBeVisible();
});

test('@ completes paths, a file goes by its path, and a huge paste becomes a file', async ({ world, app }) => {
  world.write('project/src/main.ts', '');
  const report = world.write('report.pdf', '%PDF');
  await app.composer.pressSequentially('See @sr');
  for (const option of ['src/', 'src/main.ts']) {
    await expect(app.page.getByRole('option')).toHaveText([option]);
    await app.composer.press('Tab');
  }
  await expect(app.composer).toHaveValue('See @src/main.ts ');
  await app.attach(report);
  await transfer(app, 'paste', { text: 'long '.repeat(10_000) });
  await expect(chips(app)).toHaveCount(2);
  await app.composer.press('Enter');
  await app.finished('You said');
  const [words, first, second] = world.prompts()[0]!.split('\n\nAttached file: ');
  expect([words, first, readFileSync(second!, 'utf8').length]).toEqual(['See @src/main.ts', report, 50_000]);
});

/** A drop from the system's file manager, which alone can bring a folder. */
async function dropPaths(app: Window, ...files: string[]) {
  const { x, y } = (await app.composer.boundingBox())!;
  const browser = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data });
}

test('an empty or a damaged image is refused by name, and a folder goes by its path', async ({ world, app }) => {
  const folder = join(world.home, 'shots.png');
  mkdirSync(folder);
  await dropPaths(
    app,
    world.write('empty.png', ''),
    world.write('empty.bmp', ''),
    world.write('cut.bmp', 'BM'),
    folder,
  );
  for (const words of ['empty.png is empty.', 'empty.bmp is empty.', 'cut.bmp is damaged'])
    await expect(app.page.getByText(words)).toBeVisible();
  await expect(chips(app)).toHaveCount(1);
  await app.ask('Look', 'You said');
  expect(world.prompts()).toEqual([`Look\n\nAttached file: ${folder}`]);
});

test("a server's chat refuses a folder by name, and takes the files beside it", async ({ world, serve, launch }) => {
  const server = await serve();
  const app = await launch(server.flags);
  await app.ready();
  await dropPaths(app, world.project, world.write('empty.txt', ''), world.write(`${'𠮷'.repeat(40)}a.txt`, 'Words'));
  await expect(app.page.getByText('project is a folder, which cannot be copied to a server')).toBeVisible();
  await expect(chips(app)).toHaveCount(2);
  await app.ask('Look', 'You said');
  const [, ...paths] = server.world.prompts()[0]!.split('\n\nAttached file: ');
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['', 'Words']);
});
