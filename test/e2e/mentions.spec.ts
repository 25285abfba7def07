import { readFileSync } from 'node:fs';
import { expect, test, type Window } from '../support/app.ts';
import { ringOf } from '../support/context-menu.ts';
import { checkScreen, setTheme } from '../support/screens.ts';

const DEEP = 'services/billing/src/main/core/rules/monthly/InvoiceReconciler.ts';

const files = (app: Window) => app.page.getByRole('listbox', { name: 'Files' }).getByRole('option');

for (const isRemote of [false, true]) {
  test(`@ finds a deep file by a few letters, and a new one ${isRemote ? 'over SSH' : 'on this computer'}`, async ({
    world: here,
    serve,
    launch,
  }) => {
    const server = isRemote ? await serve() : null;
    const world = server?.world ?? here;
    for (const path of [DEEP, 'node_modules/x/InvoiceReconciler.ts', 'docs/計画書.md', 'lib/notes.txt'])
      world.write(`project/${path}`, '');
    const app = await launch(server ? { ...server.flags, args: [...server.flags.args!, '--cwd', world.project] } : {});
    await app.ready();
    await app.composer.pressSequentially('See @invrec');
    await expect(files(app)).toHaveText([DEEP]);
    await expect(files(app).locator('mark')).toHaveText(['Inv', 'Rec']);
    await app.composer.press('Enter');
    await app.composer.pressSequentially('@計画');
    await expect(files(app)).toHaveText(['docs/計画書.md']);
    await app.composer.press('Tab');
    await expect(app.composer).toHaveValue(`See @${DEEP} @docs/計画書.md `);

    await app.composer.fill('@note');
    await expect(files(app)).toHaveText(['notes.txt', 'lib/notes.txt']);
    world.write('project/a/b/notebook.py', '');
    await app.composer.press('b');
    await expect(files(app)).toHaveText(['a/b/notebook.py']);

    // Tab comes before the answer to the last letters.
    await app.composer.fill('@n');
    await expect(files(app).filter({ hasText: 'notebook' })).toBeVisible();
    await app.page.keyboard.type('bpy');
    await app.page.keyboard.press('Tab');
    await expect(app.composer).toHaveValue('@a/b/notebook.py ');

    await app.composer.fill('@node_modules/x/');
    await expect(files(app)).toHaveText(['node_modules/x/InvoiceReconciler.ts']);
  });
}

test('Enter and Tab wait for the folder to be read, which happens once for a word', async ({ world, launch }) => {
  world.write(`project/${DEEP}`, '');
  const walks = world.write('walks', '');
  const hold = `echo walk >> '${walks}'; until [ -e '${world.home}/go' ]; do sleep 0.05; done`;
  world.program(
    'bin/git',
    `case "$GIT_DIR $*" in *"/snapshots/empty check-ignore"*) ${hold};; esac\nexec /usr/bin/git "$@"`,
  );
  const app = await launch();
  await app.ready();
  await app.composer.pressSequentially('See @invrec');
  await expect(app.main.getByText('Reading the folder…')).toBeVisible();
  await app.page.keyboard.press('Tab');
  await expect(app.composer).toBeFocused();
  await app.page.keyboard.press('Enter');
  world.write('go', '');
  await expect(app.composer).toHaveValue(`See @${DEEP} `);

  // Slowly enough for the index to have rested, so that a letter which asked for a walk would get one.
  await app.composer.pressSequentially('@invoice', { delay: 250 });
  await expect(files(app)).toHaveText([DEEP]);
  await expect.poll(() => readFileSync(walks, 'utf8')).toBe('walk\nwalk\n');
  expect(world.prompts()).toEqual([]);
});

test('the composer and its lists fit a narrow pane and a zoomed window', async ({ world, launch }) => {
  world.extend();
  world.write(`project/${DEEP}`, '');
  const usage = { update: { sessionUpdate: 'usage_update', size: 200_000, used: 62_000 } };
  world.faults({ turns: { Work: [{ say: 'On it' }, usage, { until: 'end' }] } });
  const app = await launch();
  await app.ready();
  await app.send('Work');
  await app.send('Then check the callers of the parser');
  await app.attach(world.write('A report with a rather long name.txt', 'x'));
  await expect(ringOf(app)).toHaveAccessibleName('Context: 31% used');

  for (const [width, height, zoom, theme] of [
    [1400, 860, 1, 'light'],
    [480, 860, 1, 'dark'],
    [720, 860, 2, 'light'],
    [480, 860, 2, 'dark'],
  ] as const) {
    const zoomTo = (factor: number) =>
      app.electron.evaluate(
        ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.webContents.setZoomFactor(to),
        factor,
      );
    await zoomTo(1);
    await app.resize(width, height);
    await zoomTo(zoom);
    await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(width / zoom);
    await setTheme(app, theme);
    const name = `${width / zoom}-${theme}`;
    await app.composer.fill('');
    for (const button of await app.page.locator('.composer-bar button').all()) {
      await expect(button).toBeInViewport({ ratio: 0.99 });
      expect((await button.boundingBox())!.width).toBeGreaterThanOrEqual(24);
    }
    await checkScreen(app, `composer-${name}`, '.chat-foot');
    for (const [list, typed, first] of [
      ['files', '@invrec', DEEP],
      ['commands', '/rst', /^\/re/],
    ] as const) {
      await app.composer.fill(typed);
      await expect(app.page.getByRole('option').first()).toHaveText(first);
      await expect(app.page.locator('.suggestions')).toBeInViewport({ ratio: 0.99 });
      await checkScreen(app, `${list}-${name}`, '.composer');
    }
    await app.composer.fill('');
    await ringOf(app).press('Enter');
    await expect(app.page.getByRole('menuitem', { name: 'Compress', exact: true })).toBeDisabled();
    await expect(app.page.getByRole('menu')).toBeInViewport({ ratio: 0.99 });
    await checkScreen(app, `ring-${name}`, '.menu');
    await app.page.keyboard.press('Escape');
  }
});
