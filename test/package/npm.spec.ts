import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { expect } from '../support/app.ts';
import { noisePng } from '../support/images.ts';
import { ROOT, type World } from '../support/world.ts';
import { changeAndUndo, HERMES, run, test, useShell } from './installed.ts';

const INSTALL = ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline'];

// The command adds this for root itself. Other users cannot count on a sandbox on a test machine.
const SANDBOX = process.getuid?.() === 0 ? [] : ['--no-sandbox'];

async function tarball(outside: string) {
  await run(['npm', 'pack', '--pack-destination', outside], ROOT);
  return join(outside, `petasos-${manifest.version}.tgz`);
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl(outside: string) {
  const repository = mkdtempSync(join(outside, 'repository-'));
  const files = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], ROOT);
  for (const file of files.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(repository, file));
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org'];
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']])
    await run(['git', ...identity, ...step], repository);
  return `git+file://${repository}`;
}

async function installIn(folder: string, ...args: string[]) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await run([...INSTALL, ...args], folder);
  return join(folder, 'node_modules/.bin/petasos');
}

const nodeFolder = async () => dirname((await run(['node', '-p', 'process.execPath'], ROOT)).trim());

/** A PATH of Node's and the system's programs, less Python, make and the compilers. */
async function pathWithNoCompiler(world: World) {
  const folder = join(world.home, 'no-compiler');
  mkdirSync(folder);
  for (const source of [await nodeFolder(), '/usr/bin']) {
    for (const name of readdirSync(source)) {
      if (/^python|^g?make$|(^|-)(cc|gcc|[cg]\+\+|clang(\+\+)?)(-\d+)?$/.test(name)) continue;
      if (existsSync(join(source, name)) && !existsSync(join(folder, name)))
        symlinkSync(join(source, name), join(folder, name));
    }
  }
  return `${world.bin}:${folder}`;
}

/** The world's home, with the user's Node, and their caches so that Electron is not fetched again. */
async function environment(world: World) {
  return {
    PATH: `${world.bin}:${await nodeFolder()}:/usr/bin:/bin`,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  };
}

const WAYS = {
  'the tarball, installed globally,': async (outside: string) => {
    await run([...INSTALL, '--global', '--prefix', join(outside, 'global'), await tarball(outside)], outside);
    return join(outside, 'global/bin/petasos');
  },
  'a clone, installed globally as the README says,': async (outside: string) => {
    const clone = (await gitUrl(outside)).replace('git+file://', '');
    await run([...INSTALL, '--global', '--prefix', join(outside, 'global-clone'), '--install-links', '.'], clone);
    return join(outside, 'global-clone/bin/petasos');
  },
  'a git URL': async (outside: string) => installIn(join(outside, 'from-git'), await gitUrl(outside)),
  'a git URL, installed globally with the flag that a first try asks for,': async (outside: string) => {
    const install = [...INSTALL, '--global', '--prefix', join(outside, 'global-git'), await gitUrl(outside)];
    await expect(run(install, outside)).rejects.toThrow('npm needs one more flag');
    await run([...install, '--install-links'], outside);
    return join(outside, 'global-git/bin/petasos');
  },
};

for (const [way, install] of Object.entries(WAYS)) {
  test(`${way} gives a command that explains itself with no display, and an extended turn and its undo on ${HERMES}`, async ({
    outside,
    world,
    hermesIn,
    start,
  }) => {
    const petasos = await install(outside);
    const env = await environment(world);
    expect(execFileSync(petasos, ['--version'], { env, encoding: 'utf8' })).toBe(`${manifest.version}\n`);
    expect(execFileSync(petasos, ['--help'], { env, encoding: 'utf8' })).toContain('--server DEST');

    hermesIn(world);
    const app = await start([petasos, ...SANDBOX], { env });
    await changeAndUndo(app, world);
    await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
    await expect(app.main.locator('.chip')).toHaveText('project');
    await app.attach(world.write('shot.png', noisePng(64, 64)));
    await expect(app.button('Remove shot.png')).toBeVisible();
    await useShell(app);
    await app.quit();
  });
}

for (const [way, source, flags] of [
  ['the tarball', tarball, []],
  ['a git URL', gitUrl, ['--install-links']],
] as const) {
  test(`with no compiler or Python, ${way} installs, and gives a terminal and a chat on ${HERMES}`, async ({
    outside,
    world,
    hermesIn,
    start,
  }) => {
    const PATH = await pathWithNoCompiler(world);
    const prefix = join(world.home, 'global');
    await run([...INSTALL, '--global', '--prefix', prefix, ...flags, await source(outside)], outside, { PATH });
    hermesIn(world);
    const app = await start([join(prefix, 'bin/petasos'), ...SANDBOX], {
      env: { ...(await environment(world)), PATH },
    });
    await app.ask('Hello');
    await useShell(app);
    await app.quit();
  });
}

test('with install scripts skipped, the terminal works', async ({ outside, world, start }) => {
  const petasos = await installIn(join(outside, 'no-scripts'), '--ignore-scripts', await tarball(outside));
  const app = await start([petasos, ...SANDBOX], { env: await environment(world) });
  await useShell(app);
});

test('flags reach Electron as given, --no-sandbox is added for root only, and the exit code comes back', async ({
  world,
}) => {
  const electron = world.program('runtime/electron', 'printf "%s\\n" "$@" > "$(dirname "$0")/given"; exit 7');
  const env = { ...(await environment(world)), ELECTRON_OVERRIDE_DIST_PATH: dirname(electron) };
  for (const [uid, added] of [
    [0, ['--no-sandbox']],
    [1000, []],
  ] as const) {
    const args = [
      '--import',
      `data:text/javascript,process.getuid=()=>${uid}`,
      join(ROOT, 'bin/petasos.mjs'),
      '--lang=fr',
      'a b',
    ];
    expect(() => execFileSync('node', args, { env })).toThrow(expect.objectContaining({ status: 7 }));
    expect(readFileSync(join(dirname(electron), 'given'), 'utf8').split('\n')).toEqual([
      ROOT,
      ...added,
      '--lang=fr',
      'a b',
      '',
    ]);
  }
});
