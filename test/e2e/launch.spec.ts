import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, type Window } from '../support/app.ts';
import { ROOT } from '../support/world.ts';

const PAGE = join(ROOT, 'out/renderer');
const MAIN = join(ROOT, 'out/main');

/** The text of a built script, and of all that must load before it can run. */
function withImports(path: string): string {
  const paths = new Set([path]);
  for (const each of paths)
    for (const [, name] of readFileSync(each, 'utf8').matchAll(/(?:from|import) ?"(\.\/[^"]+)"/g))
      paths.add(join(dirname(each), name!));
  return [...paths].map((each) => readFileSync(each, 'utf8')).join('\n');
}

const firstInPage = () =>
  withImports(join(PAGE, /src="([^"]+)"/.exec(readFileSync(join(PAGE, 'index.html'), 'utf8'))![1]!));

const scriptsIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith('.js'));

test('no window waits for the code of chats, and no composer for Markdown or the search of models', () => {
  const found = (text: string, marks: string[]) => marks.filter((mark) => text.includes(mark));
  const allIn = (folder: string) => scriptsIn(folder).map((name) => readFileSync(join(folder, name), 'utf8'));

  const lateInMain = ['sessions.switchProfile', 'write-tree', 'parent_session_id', 'PETASOS_PROBE'];
  const beforeWindow = withImports(
    join(
      MAIN,
      scriptsIn(MAIN).find((name) => name.startsWith('app-'))!,
    ),
  );
  expect(found(allIn(MAIN).join(), lateInMain)).toEqual(lateInMain);
  expect(found(beforeWindow, ['open-windows', ...lateInMain])).toEqual(['open-windows']);

  const lateInPage = ['codeFencedFence', 'Search models'];
  expect(found(allIn(join(PAGE, 'assets')).join(), lateInPage)).toEqual(lateInPage);
  expect(found(firstInPage(), ['Message Hermes', ...lateInPage])).toEqual(['Message Hermes']);
});

test("the main process's scripts and the page's first are held at one byte a letter", () => {
  const main = scriptsIn(MAIN).map((name) => readFileSync(join(MAIN, name), 'utf8'));
  const wide = [...main, firstInPage()].join().matchAll(/[\u0100-\uffff].{0,40}/g);
  expect([...wide].map(([place]) => place)).toEqual([]);
});

test("the first launch keeps all of the page's first script compiled", async ({ world, app }) => {
  await app.ready();
  const cache = join(world.home, 'data/Code Cache/js');
  const largest = () =>
    Math.max(...readdirSync(cache).map((name) => statSync(join(cache, name), { throwIfNoEntry: false })?.size ?? 0));
  // Only its outermost code would come to a third of this.
  await expect.poll(() => existsSync(cache) && largest() > 1_500_000).toBe(true);
});

test("a turn does not load Node's HTTP client", async ({ app }) => {
  await app.ask('Hello');
  const loaded = await app.electron.evaluate(() => String(Reflect.get(process, 'moduleLoadList')));
  expect([loaded.includes('child_process'), loaded.includes('undici')]).toEqual([true, false]);
});

test("the rows of the list share their menus, which close when the row's chat goes", async ({ world, app }) => {
  // Each right-click menu listens on the document.
  const session = await app.page.context().newCDPSession(app.page);
  const listenersWith = async (titles: string[], rows: number) => {
    for (const title of titles) world.seed(title, ['Hello', 'Hi'], { title });
    await expect(app.sessions.getByRole('listitem')).toHaveCount(rows);
    const expression = 'getEventListeners(document).contextmenu.length';
    return Number((await session.send('Runtime.evaluate', { expression, includeCommandLineAPI: true })).result.value);
  };
  const withOne = await listenersWith(['Alpha'], 1);
  expect((await listenersWith(['Beta', 'Gamma'], 3)) - withOne).toBe(0);

  const openers = {
    Alpha: () => app.row('Alpha').click({ button: 'right' }),
    Beta: () => app.row('Beta').getByRole('button', { name: 'More actions' }).click(),
  };
  for (const [id, open] of Object.entries(openers)) {
    await open();
    await expect(app.page.getByRole('menuitem', { name: 'Rename' })).toBeVisible();
    await expect(app.page.locator('.session:has([data-popup-open])')).toContainText(id);
    world.db.sqlite.prepare('DELETE FROM sessions WHERE id = ?').run(id);
    await expect(app.page.getByRole('menu')).toHaveCount(0);
  }
  await app.rowMenu('Gamma', 'Rename');
  await expect(app.dialog.getByRole('textbox')).toHaveValue('Gamma');
});

const storageOf = ({ electron }: Window) =>
  electron.evaluate(async ({ BrowserWindow }) => {
    const page = BrowserWindow.getAllWindows()[0]?.webContents;
    const width = `Math.round(document.querySelector('nav')?.getBoundingClientRect().width)`;
    return page && !page.isLoading() && [await page.executeJavaScript(width), page.zoomLevel];
  });

test("the panes' widths and the zoom of a release that loaded its page from a file are carried over, once", async ({
  world,
  launch,
}) => {
  const keepAsEarlierRelease = async ({ electron }: Window, width: number) => {
    const state = { widths: { sessions: width, inspector: 288 }, open: { sessions: true, inspector: true } };
    await electron.evaluate(
      async ({ session, WebContentsView }, [path, panes]) => {
        session.defaultSession.webRequest.onBeforeRequest(null);
        const view = new WebContentsView();
        const page = view.webContents;
        await page.loadFile(path!);
        await page.executeJavaScript(`localStorage.panes = ${JSON.stringify(panes)}`);
        page.zoomLevel = 0.5;
        view.webContents.close();
      },
      [join(PAGE, 'index.html'), JSON.stringify({ state, version: 0 })],
    );
  };
  const earlier = await launch();
  await earlier.ready();
  await keepAsEarlierRelease(earlier, 333);
  await earlier.quit();
  rmSync(join(world.home, 'data/page-moved'));

  const upgraded = await launch();
  await expect.poll(() => storageOf(upgraded)).toEqual([333, 0.5]);
  await keepAsEarlierRelease(upgraded, 400);
  await upgraded.quit();
  const later = await launch();
  await expect.poll(() => storageOf(later)).toEqual([333, 0.5]);
});

test('keys typed while a dialog loads go to the dialog, and Escape calls it off', async ({ world, app }) => {
  await app.ask('Hello');
  const held = await app.electron.evaluateHandle(({ session }) => {
    const requests: (() => void)[] = [];
    session.defaultSession.webRequest.onBeforeRequest((_request, answer) => requests.push(() => answer({})));
    return requests;
  });
  await app.menu('settings');
  await expect.poll(() => held.evaluate(({ length }) => length)).toBeGreaterThan(0);
  await app.page.keyboard.type('kept\n');
  await app.page.keyboard.press('Escape');
  await app.page.keyboard.type(' here');

  const before = await held.evaluate(({ length }) => length);
  await app.menu('logs');
  await expect.poll(() => held.evaluate(({ length }) => length)).toBeGreaterThan(before);
  await app.page.keyboard.type('agenx');
  await app.page.keyboard.press('Backspace');
  await held.evaluate((requests) => requests.splice(0).forEach((letThrough) => letThrough()));
  await app.page.keyboard.type('t');
  await expect(app.dialog.locator('input').first()).toHaveValue('agent');
  await expect(app.composer).toHaveValue('kept here');
  expect(world.prompts()).toEqual(['Hello']);
});
