import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { ROOT, World } from '../../support/world.ts';

let world: World;

beforeEach(() => {
  world = new World();
  world.program('bin/zenity', 'printf "%s\\n" "$@" > "$HOME/dialog"');
});

afterEach(() => world.remove());

const ABORT = 'echo "[1:FATAL:setuid_sandbox_host.cc(166)] The SUID sandbox helper binary was found" >&2; exit 133';

/** A packaged app on a system with no user namespaces. Its Electron aborts as Chromium does, or prints what it was given. */
function install(name = 'app', { hasSandbox = false } = {}) {
  const folder = join(world.home, name);
  cpSync(join(ROOT, 'resources/linux'), folder, { recursive: true });
  world.program('bin/unshare', 'exit 1');
  world.program('bin/sysctl', 'echo 0');
  world.program(
    `${name}/petasos-bin`,
    `case "$*" in *--no-sandbox) ;; *) ${hasSandbox ? '' : ABORT} ;; esac
printf '%s\\n' "as node: \${ELECTRON_RUN_AS_NODE-no}" "$@"; exit 7`,
  );
  return folder;
}

const launch = (program: string, args: string[] = [], env = {}) =>
  spawnSync(program, args, { env: { HOME: world.home, PATH: `${world.bin}:/usr/bin:/bin`, ...env }, encoding: 'utf8' });

/** The words that `sudo` gets when a shell is given the printed command, and what it is sent. */
function followAdvice(printed: string, command: RegExp) {
  world.program('bin/sudo', 'printf "%s|" "$@"; cat');
  return launch('sh', ['-c', command.exec(printed)![0]]).stdout;
}

describe.runIf(process.platform === 'linux')("the packaged app's launcher", () => {
  test('starts an app whose sandbox works though unshare does not, through a link and with the arguments as given', () => {
    symlinkSync(join(install('My Apps', { hasSandbox: true }), 'petasos'), join(world.bin, 'petasos'));
    expect(launch('petasos', ['--cwd', 'a b'], { ELECTRON_RUN_AS_NODE: '1' })).toMatchObject({
      status: 7,
      stdout: 'as node: no\n--cwd\na b\n',
      stderr: '',
    });
  });

  test('where the sandbox cannot start, prints and shows a command that a shell reads rightly', () => {
    const folder = install("jo's$HOME");
    const { status, stdout, stderr } = launch(join(folder, 'petasos'));
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    const helper = join(folder, 'chrome-sandbox');
    expect(followAdvice(stderr, /sudo chown.*/)).toBe(`chown|root:root|${helper}|chmod|4755|${helper}|`);
    expect(world.read('dialog')).toContain(stderr.replace('petasos: ', '--text='));
    expect(stderr).not.toMatch(/FATAL|AppArmor/);
  });

  test('says to move a folder whose path has a space, where the helper would be of no use', () => {
    const { stderr } = launch(join(install('My Apps'), 'petasos'));
    expect(stderr).toContain('Move this folder');
    expect(stderr).not.toContain('chmod');
  });

  test('in an AppImage, says how to unpack it, and where AppArmor is the cause gives a profile for the image', () => {
    const folder = install();
    world.program('bin/sysctl', 'echo 1');
    const { status, stderr } = launch(join(folder, 'AppRun'), [], { APPIMAGE: '/home/jo/petasos [1].AppImage' });
    expect(status).toBe(1);
    expect(stderr).toContain("'/home/jo/petasos [1].AppImage' --appimage-extract");
    expect(followAdvice(stderr, /printf.*/)).toBe(
      'tee|/etc/apparmor.d/petasos-portable|' +
        'abi <abi/4.0>, profile petasos-portable "/home/jo/petasos \\[1\\].AppImage" flags=(unconfined) { userns, }\n' +
        'apparmor_parser|-r|/etc/apparmor.d/petasos-portable|',
    );
  });

  test('leaves it to the user to turn the sandbox off', () => {
    const { stdout } = launch(join(install(), 'petasos'), ['--demo', '--no-sandbox']);
    expect(stdout).toBe('as node: no\n--demo\n--no-sandbox\n');
    expect(existsSync(join(world.home, 'dialog'))).toBe(false);
  });
});
