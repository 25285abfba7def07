import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from '../support/app.ts';
import { isAlive } from '../support/world.ts';

const DOCK = { PATH: '/usr/bin:/bin' };

test("a launch from the dock finds Hermes in ~/.local/bin, and gives it the user's environment", async ({
  world,
  launch,
}) => {
  world.installHermes('.local/bin/hermes', 'env > "$HOME/seen-env"');
  const app = await launch({ env: { ...DOCK, MY_VARIABLE: 'kept' } });
  await app.ask('Hello');
  expect(world.received('start')[0]).toMatchObject({ argv: ['-p', 'default', 'acp'], cwd: world.project });
  expect(world.read('seen-env')).toContain('MY_VARIABLE=kept');
  expect(world.read('seen-env')).not.toMatch(/^(ELECTRON_|CHROME_DESKTOP|SQLITE_USE_URI)/m);
});

test('with no Hermes it lists the places searched, and takes a path', async ({ world, launch }) => {
  const elsewhere = world.installHermes('odd place/hermes');
  const app = await launch({ env: DOCK });
  await expect(app.main).toContainText(join(world.home, '.local/bin/hermes'));
  await expect(app.button('Connect to a server')).toBeVisible();
  await app.page.getByRole('textbox', { name: 'Path to hermes' }).fill(elsewhere);
  await app.button('Retry').click();
  await app.ask('Hello');
});

test("the demo is labelled, and leaves Hermes's home alone", async ({ world, launch }) => {
  const first = await launch({ env: DOCK });
  const opened = first.electron.waitForEvent('window');
  await first.button('Try the demo').click();
  const page = await opened;
  await expect(page.getByRole('main')).toContainText('scripted stand-in');
  await page.getByRole('textbox', { name: 'Message' }).fill('#tools');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('three lines');
  expect(readdirSync(world.hermesHome)).toEqual([]);
});

const SHELLS = {
  'prints a 200 KB banner': 'head -c 200000 /dev/zero | tr "\\0" x; PATH="$HOME/bin:$PATH" exec /bin/sh "$@"',
  'waits on its input': 'read line; PATH="$HOME/bin:$PATH" exec /bin/sh "$@"',
  'is fish': 'exec fish "$@"',
};

for (const [habit, script] of Object.entries(SHELLS)) {
  test(`the PATH comes from a login shell that ${habit}`, async ({ world, launch }) => {
    world.write('.config/fish/config.fish', 'set -x PATH $HOME/bin $PATH');
    world.write('.profile', 'PATH="$HOME/bin:$PATH"');
    const app = await launch({ env: { ...DOCK, SHELL: world.program('shell', script) } });
    await app.ask('Hello');
  });
}

test('a login shell that hangs is ended and named, and Retry asks it again', async ({ world, launch }) => {
  const shell = world.program('shell', 'trap "" TERM; echo $$ > "$HOME/probe"; sleep 600');
  const app = await launch({ env: { ...DOCK, SHELL: shell } });
  await app.composer.fill('The window works meanwhile');
  await expect(app.main).toContainText('did not answer within');
  await expect.poll(() => isAlive(Number(world.read('probe')))).toBe(false);
  world.program('shell', 'PATH="$HOME/bin:$PATH" exec /bin/sh -c "$4"');
  await app.button('Retry').click();
  await app.ready();
});

test('a login shell that fails is named also where Hermes is found without it', async ({ world, launch }) => {
  const app = await launch({ env: { SHELL: world.program('shell', 'exit 1') } });
  await app.ask('Hello');
  await expect(app.main).toContainText('the PATH that it sets is missing');
  world.program('shell', 'PATH="/from/the/shell:$PATH" exec /bin/sh -c "$4"');
  await app.button('Retry').click();
  await expect.poll(() => world.received('start').at(-1)!.env.PATH).toContain('/from/the/shell');
  await app.ask('Again');
  await expect(app.main).not.toContainText('login shell');
});

for (const stream of ['stdout', 'stderr']) {
  test(`a missing ACP extra, told on ${stream}, shows the real output and starts no loop`, async ({
    world,
    launch,
  }) => {
    world.faults({ [stream]: 'ACP dependencies not installed.\n', exit: 1 });
    const app = await launch();
    await expect(app.main.getByRole('alert')).toContainText(
      /without the part that Petasos talks to[^]*installer again[^]*ACP dependencies not installed/,
    );
    await expect(app.status).toHaveText('');
    expect(world.received('start')).toHaveLength(1);
  });
}

test('a slow start shows its phase, and a message sent early waits and goes once', async ({ world, launch }) => {
  world.faults({ hold: { initialize: 'greet', 'session/new': 'open' } });
  const app = await launch();
  await expect(app.status).toContainText(/Starting Hermes\d+s/);
  await app.composer.pressSequentially('An early word');
  await app.composer.press('Enter');
  await expect(app.transcript).toContainText('An early wordPending');
  world.release('greet');
  await expect(app.status).toContainText('Opening the chat');
  world.release('open');
  await app.finished('You said: An early word');
  expect(world.prompts()).toEqual(['An early word']);
});

test('past chats and the log can be read while Hermes starts', async ({ world, launch }) => {
  world.seed('old', ['Asked', 'Told'], { title: 'Old' });
  world.faults({ stderr: 'Still importing\n', hold: { initialize: 'never' } });
  const app = await launch();
  await app.button('Show log').click();
  await expect(app.dialog).toContainText('Still importing');
  await app.button('Close').click();
  await app.open('Old');
  await expect(app.transcript).toContainText('Told');
});

test('an open log follows new lines, but not while it is scrolled up or selected', async ({ world, launch }) => {
  world.faults({ stderr: `${'Importing\n'.repeat(200)}Imported\n`, hold: { initialize: 'greet' } });
  const app = await launch();
  await app.page.clock.install();
  await app.button('Show log').click();
  const lines = app.page.getByRole('region', { name: 'Log lines' });
  await expect(lines).toContainText('Imported');
  const expectStill = async () => {
    await app.page.clock.runFor(3000);
    await app.page.evaluate(() => Reflect.get(window, 'petasos').call('window.snapshot'));
    await expect(lines).not.toContainText('session was over');
  };

  await lines.evaluate((element) => element.scrollTo(0, 0));
  await app.page.clock.runFor(10);
  world.release('greet');
  await app.ready();
  await expectStill();
  await lines.selectText();
  await lines.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expectStill();
  await app.page.evaluate(() => getSelection()!.empty());
  await expect(lines).toContainText('session was over');
});

test('a start that never ends can be cancelled, and the message returns to the composer', async ({ world, launch }) => {
  world.faults({ hold: { 'session/new': 'never' } });
  const app = await launch();
  await app.send('Keep me');
  await expect(app.status).toContainText('Opening the chat');
  await app.button('Cancel').click();
  await expect(app.composer).toHaveValue('Keep me');
  await expect.poll(() => world.agents()).toEqual([]);
});

test('a folder that does not exist is named before Hermes starts, and another can be picked', async ({
  world,
  launch,
}) => {
  const app = await launch({ args: ['--cwd', '~/nowhere'] });
  await expect(app.main).toContainText(`The folder ${world.home}/nowhere does not exist.`);
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, world.project);
  await app.button('Choose another folder').click();
  await app.choose('Choose a folder…');
  await app.ready();
  expect(world.received('session/new').map(({ params }) => params.cwd)).toEqual([world.project]);
});

test('HERMES_HOME and the active profile are honoured', async ({ world, launch }) => {
  world.write('elsewhere/active_profile', '\ufeffWork\r\n');
  world.write('elsewhere/profiles/work/config.yaml', '');
  world.hermesHome = join(world.home, 'elsewhere/profiles/work');
  const app = await launch({ env: { HERMES_HOME: join(world.home, 'elsewhere') } });
  await app.ask('Hello');
  expect(world.received('start')[0]!.argv).toEqual(['-p', 'work', 'acp']);
});

for (const where of ['here', 'on a server']) {
  test(`a window keeps its profile when a shell picks another and the agent restarts, ${where}`, async ({
    world: local,
    serve,
    launch,
  }) => {
    const { world, flags } = where === 'here' ? { world: local, flags: {} } : await serve();
    world.write('.hermes/profiles/work/config.yaml', '');
    const app = await launch(flags);
    await app.ask('Before');
    world.write('.hermes/active_profile', 'work\n');
    await app.menu('restart-agent');
    await expect.poll(() => isAlive(world.received('session/prompt')[0]!.pid)).toBe(false);
    await app.ask('After');
    // The stand-in keeps this record in its profile's home.
    expect(world.prompts()).toEqual(['Before', 'After']);
    await expect(app.button('Profile: default')).toBeVisible();
  });
}

for (const ending of ['quit', 'kill'] as const) {
  test(`no agent outlives a ${ending} of the app`, async ({ world, app }) => {
    await app.send('#wait600');
    await expect(app.card('EXECUTE sleep')).toBeVisible();
    expect(world.agents()).toHaveLength(1);
    await app[ending]();
    await expect.poll(() => world.agents()).toEqual([]);
  });
}

test('a damaged data file is set aside, and the app says so', async ({ world, launch }) => {
  world.write('data/petasos.db', 'not a database, but precious');
  const app = await launch();
  await expect(app.page.getByText('was damaged, so it was set aside')).toBeVisible();
  const aside = readdirSync(join(world.home, 'data')).find((name) => name.includes('damaged'));
  expect(world.read(`data/${aside}`)).toBe('not a database, but precious');
  await app.ask('Hello');
});

for (const [what, path, isAskedFor] of [
  ['is read-only', '.config', true],
  ['cannot be made', '.config/data', true],
  ['is the usual one and cannot be made', '.config/Petasos', false],
] as const) {
  test(`a data folder that ${what} is named in a window, and the app exits with an error`, async ({
    world,
    launch,
  }) => {
    mkdirSync(join(world.home, '.config'), { mode: 0o500 });
    const folder = join(world.home, path);
    // Root may write anywhere, unless it gives up that right.
    const limited = process.getuid?.() === 0 ? 'setpriv --bounding-set=-dac_override --inh-caps=-dac_override' : '';
    const executablePath = world.program('electron', `exec ${limited} '${process.execPath}' "$@"`);
    const app = await launch({ executablePath, args: [`--user-data-dir=${isAskedFor ? folder : ''}`] });
    await expect(app.main.getByRole('alert')).toContainText(
      `cannot write to its data folder, ${folder}: permission denied`,
    );
    const exited = once(app.electron.process(), 'exit');
    await app.page.close();
    expect(await exited).toEqual([1, null]);
  });
}

test('a data file from a newer release is refused and left as it is', async ({ world, launch }) => {
  const path = world.write('data/petasos.db', '');
  new Sqlite(path).exec('PRAGMA user_version = 999').close();
  const before = world.read('data/petasos.db');
  const app = await launch();
  await expect(app.main).toContainText('written by a newer version');
  await app.menu('new-chat');
  expect(await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(1);
  expect(world.read('data/petasos.db')).toBe(before);
});

test('a missing database is named, and looking does not create it', async ({ world, launch }) => {
  rmSync(world.bin, { recursive: true });
  const app = await launch();
  await expect(app.sessions).toContainText(`There is no database at ${join(world.hermesHome, 'state.db')} yet.`);
  expect(existsSync(join(world.hermesHome, 'state.db'))).toBe(false);
});
