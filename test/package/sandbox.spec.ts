import { chmodSync, mkdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, launchEnvironment, type Window } from '../support/app.ts';
import { ROOT, type World } from '../support/world.ts';
import { run, test } from './installed.ts';

const NOBODY = '65534:65534';

// The stand-in on the world's PATH runs on root's copy of Electron, which nobody else may read.
const DEMO = { again: true, args: ['--demo'], env: { PATH: '/usr/bin:/bin' } };

test.skip(process.getuid?.() !== 0, 'It takes root to become another user, and to deny that one user namespaces.');

test.beforeEach(async ({ outside, world }) => {
  chmodSync(outside, 0o755);
  await run(['chown', NOBODY, world.home], ROOT);
});

const AS_NOBODY = ['/usr/sbin/chroot', `--userspec=${NOBODY}`, '/'];

/** The kernel denies user namespaces inside a chroot. This one shows the same files, and ends with its process. */
function asNobodyWithNoNamespaces(outside: string) {
  const folder = join(outside, 'chroot');
  mkdirSync(folder, { recursive: true });
  const script = `mount --rbind / "$0" && exec /usr/sbin/chroot --userspec=${NOBODY} "$0" "$@"`;
  return ['unshare', '--mount', '--propagation=private', 'sh', '-c', script, folder];
}

/** What a launch that is refused prints. */
async function refusal(command: string[], world: World, env = {}) {
  const failure = await run(command, ROOT, { ...launchEnvironment(world), ...env }).catch((error) => error);
  expect(failure).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^petasos: Chromium's sandbox cannot start/),
  });
  return String(failure.stderr);
}

/** Either kind of sandbox gives the page's process a namespace of process ids. */
async function expectSandboxedChat(app: Window) {
  await app.ask('#tools', 'three lines');
  const devTools = await app.page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
  const namespaceOf = (kind: string) =>
    readlinkSync(`/proc/${processInfo.find(({ type }) => type === kind)!.id}/ns/pid`);
  expect(namespaceOf('renderer')).not.toBe(namespaceOf('browser'));
  await app.quit();
}

test('an ordinary user gets a chat with the sandbox on', async ({ packaged, start }) => {
  const isAllowed = await run([...AS_NOBODY, 'unshare', '-Ur', 'echo', 'yes'], ROOT).catch(() => '');
  test.skip(!isAllowed, 'This system denies user namespaces.');
  await expectSandboxedChat(await start([...AS_NOBODY, join(packaged, 'petasos')], DEMO));
});

test('with no user namespaces, following the advice that is printed gives a chat with the sandbox on', async ({
  packaged,
  outside,
  world,
  start,
}) => {
  const user = asNobodyWithNoNamespaces(outside);
  expect(await refusal([...user, join(packaged, 'petasos')], world)).toContain('Move this folder');

  await run(['cp', '-a', packaged, 'moved'], outside);
  const command = [...user, join(outside, 'moved/petasos')];
  const [advice] = /sudo chown.*/.exec(await refusal(command, world))!;
  world.program('bin/sudo', 'exec "$@"');
  await run(['sh', '-c', advice], ROOT, launchEnvironment(world));
  await expectSandboxedChat(await start(command, DEMO));
});

test('what goes into an AppImage refuses to start where the sandbox cannot, unless told to do without', async ({
  packaged,
  outside,
  world,
  start,
}) => {
  // electron-builder would download these. The mock of mksquashfs keeps the folder that it is given.
  const contents = join(outside, 'appimage');
  world.program(`tools/linux-${process.arch}/mksquashfs`, `cp -a "$1" '${contents}' && echo image > "$2"`);
  for (const file of [`linux-${process.arch}/desktop-file-validate`, `runtime-${process.arch}`, 'lib/x64/none'])
    world.write(`tools/${file}`, '');
  const flags = ['--linux=AppImage', `--prepackaged=${packaged}`, `-c.directories.output=${join(world.home, 'dist')}`];
  await run(['npm', 'run', 'package', '--', ...flags], ROOT, { APPIMAGE_TOOLS_PATH: join(world.home, 'tools') });

  expect(await run(['grep', '^Exec=', 'petasos.desktop'], contents)).toBe('Exec=AppRun %U\n');
  const command = [...asNobodyWithNoNamespaces(outside), join(contents, 'AppRun')];
  expect(await refusal(command, world, { APPIMAGE: '/petasos.AppImage' })).toContain('--appimage-extract');
  await (await start([...command, '--no-sandbox'], DEMO)).ask('#tools', 'three lines');
});
