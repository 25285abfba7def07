import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { expect, launchEnvironment, type Window } from '../support/app.ts';
import { noisePng } from '../support/images.ts';
import type { World } from '../support/world.ts';
import { changeAndUndo, HERMES, run, test, useShell } from './installed.ts';

// Only an installer can give Chromium's sandbox the rights that it needs on some systems.
const command = (folder: string) => [join(folder, 'petasos'), '--no-sandbox'];

/** `there` is where Hermes runs. */
async function work(app: Window, there: World, image: string) {
  await changeAndUndo(app, there);
  await app.ask('Plan #markdown', 'all set');
  await expect(app.transcript.getByRole('table')).toBeVisible();
  await expect(app.transcript.locator('pre span[style]').first()).toBeVisible();
  await app.ask('Draw $x^2$', 'You said: Draw');
  await expect(app.transcript.locator('.katex').last()).toBeVisible();
  await app.composer.pressSequentially('@nots');
  await expect(app.page.getByRole('listbox', { name: 'Files' }).getByRole('option')).toHaveText(['notes.txt']);
  await app.ask('Check #tools', 'three lines');
  await app.unfold();
  await expect(app.card('READ notes.txt')).toContainText('Done');

  there.write('project/build/out', '');
  await app.send('Clean #risky');
  await expect(app.sheet).toBeFocused();
  await app.page.keyboard.press('1');
  await app.finished('build folder');
  await expect(app.card('EXECUTE rm')).toContainText('Done');
  // The stand-in only tells of commands.
  expect(existsSync(join(there.project, 'build'))).toBe(!process.env.HERMES_BIN);

  await app.send('Hold #wait60');
  await expect(app.card('EXECUTE sleep')).toBeVisible();
  await app.button('Stop').click();
  await expect(app.card('EXECUTE sleep')).toContainText('Stopped');
  await expect(app.button('Stop')).toBeHidden();

  await app.attach(image);
  await expect(app.button('Remove shot.png')).toBeVisible();
  await app.ask('What is this?', 'You said');
  await expect(app.transcript.getByRole('img', { name: 'shot.png' })).toHaveJSProperty('naturalWidth', 1568);

  await app.page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(app.terminal).toContainText(process.env.HERMES_BIN ? '❯' : 'stand-in');
  await useShell(app);
  await app.quit();
}

async function goOn(app: Window) {
  await expect(app.bubbles.last()).toHaveText('What is this?');
  await app.ask('Back again');
  await expect(app.page.getByRole('region', { name: 'Extension' })).toContainText(/All \d+ features are on/);
  await app.page.getByRole('searchbox').fill('Clean');
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Clean #risky/]);
}

test(`the extension, an undo, a permission, Stop, an image, the terminal and a relaunch work on ${HERMES}`, async ({
  packaged,
  world,
  hermesIn,
  start,
}) => {
  hermesIn(world);
  await work(await start(command(packaged)), world, world.write('shot.png', noisePng(2000, 500)));
  await goOn(await start(command(packaged), { again: true }));
});

test(`so they do over SSH, on ${HERMES}`, async ({ packaged, world, serve, hermesIn, start }) => {
  const { world: there, flags, again } = await serve();
  hermesIn(there);
  // The server's own launcher has a variable in it, which makes it a wrapper.
  there.write('.local/bin/hermes', there.read('bin/hermes'));
  const app = await start(command(packaged), { ...flags, args: [...flags.args!, '--cwd', '~/project'] });
  await work(app, there, world.write('shot.png', noisePng(2000, 500)));
  await goOn(await start(command(packaged), again));
  expect(readdirSync(world.hermesHome)).toEqual([]);
});

test('the demo runs with no Hermes', async ({ packaged, start }) => {
  const app = await start(command(packaged), { again: true, args: ['--demo'], env: { PATH: '/usr/bin:/bin' } });
  await app.ask('#tools', 'three lines');
  await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
});

test('--version prints the version, and opens nothing', async ({ packaged, world }) => {
  expect(await run([...command(packaged), '--version'], world.home, launchEnvironment(world))).toBe(
    `${manifest.version}\n`,
  );
  expect(world.received('start')).toEqual([]);
});

test('every fuse is as it was decided', ({ packaged }) => {
  const program = readFileSync(join(packaged, 'petasos-bin'));
  const sentinel = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
  // A version byte and a length follow it, and then a digit for each fuse.
  const at = program.indexOf(sentinel) + sentinel.length + 2;
  const decided = {
    RunAsNode: '1',
    EnableCookieEncryption: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    EnableEmbeddedAsarIntegrityValidation: '1',
    OnlyLoadAppFromAsar: '1',
    LoadBrowserProcessSpecificV8Snapshot: '0',
    GrantFileProtocolExtraPrivileges: '1',
    WasmTrapHandlers: '1',
  };
  expect(program.toString('latin1', at, at + program[at - 1]!)).toBe(Object.values(decided).join(''));
});

test("the addons that ship are this system's, unpacked, and sharp's is WebAssembly", ({ packaged }) => {
  const files = readdirSync(join(packaged, 'resources/app.asar.unpacked/node_modules'), {
    recursive: true,
    encoding: 'utf8',
  });
  expect(files.filter((name) => /\.(node|wasm|so[.\d]*)$/.test(name)).toSorted()).toEqual([
    expect.stringMatching(/^@img\/sharp-wasm32\/.*\.wasm$/),
    `better-sqlite3/prebuilds/linux-${process.arch}.node`,
    `node-pty/prebuilds/linux-${process.arch}/pty.node`,
  ]);
});
