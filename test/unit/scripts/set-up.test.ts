import { chmodSync, existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AS_A_USER, AS_A_USER_DENIED_NAMESPACES, AS_ROOT, namespacesAreDenied } from '../../support/namespaces';
import { Project } from './project';

const START = ['node', 'scripts/task.mjs', 'start'];
const PETASOS = ['node', 'bin/petasos.mjs'];
const ADDON = 'petasos/node_modules/node-pty/build/Release/pty.node';

const installed = () => new Project().lock().npm('ci', '--ignore-scripts');

describe('with no compiler or Python, and a node-pty that needs them', () => {
  test('a fresh clone starts, tells each step and what the terminal lacks, and builds it once that is there', () => {
    const project = new Project().lock();
    const first = project.run(START);
    expect(first.printed).toMatch(/installing the npm packages[^]*takes python3, make, g\+\+[^]*building the app/);
    expect(first).toEqual({ status: 0, printed: expect.stringContaining('Electron got') });

    project.installToolchain();
    const second = project.run(START);
    expect(second.printed).not.toMatch(/installing|will not start/);
    expect(existsSync(project.at(ADDON))).toBe(true);
    expect(project.run(START).printed).not.toContain('building');
  });

  test('an install that runs scripts drops node-pty, and the command fetches it again and builds it once it can', () => {
    const project = new Project().lock();
    rmSync(project.at('petasos/package-lock.json'));
    project.npm('install');
    expect(existsSync(project.at('petasos/node_modules/node-pty'))).toBe(false);
    expect(project.run(PETASOS).printed).toMatch(/takes python3, make, g\+\+[^]*Electron got/);

    project.installToolchain();
    expect(project.run(PETASOS).printed).not.toContain('will not start');
    expect(existsSync(project.at(ADDON))).toBe(true);
  });
});

test('a node-pty that was left out, and comes prebuilt, is only fetched', () => {
  const project = new Project();
  project.publish('node-pty', {}, { [`prebuilds/linux-${process.arch}/pty.node`]: '' });
  project.lock().npm('ci', '--ignore-scripts', '--omit=optional');
  const { printed } = project.run(PETASOS);
  expect(printed).toMatch(/fetching node-pty[^]*Electron got/);
  expect(printed).not.toMatch(/building|will not start/);
  expect(project.run(PETASOS).printed).not.toContain('node-pty');
});

test("a build of node-pty that fails shows the compiler's words, and the app starts", () => {
  const project = installed();
  project.installToolchain();
  expect(project.run(PETASOS, { BREAK_BUILD: '1' })).toEqual({
    status: 0,
    printed: expect.stringMatching(/pty\.cc: no such header[^]*the build of node-pty failed[^]*Electron got/),
  });
});

test.skipIf(namespacesAreDenied)(
  'node-pty in a folder that the user may not write is named, and the app starts',
  () => {
    const project = installed();
    project.installToolchain();
    chmodSync(project.at('petasos/node_modules/node-pty'), 0o555);
    expect(project.run([...AS_A_USER, ...PETASOS]).printed).toMatch(/may not write to \S+node-pty[^]*Electron got/);
  },
);

describe("Electron's download", () => {
  function undownloaded() {
    const project = new Project();
    project.publish('electron', {}, { 'install.js': 'console.error("Checksum mismatch"); process.exit(3);' });
    return project.lock().npm('ci', '--ignore-scripts');
  }

  test("fails with the installer's own words", () => {
    expect(undownloaded().run(PETASOS)).toEqual({
      status: 1,
      printed: expect.stringMatching(
        /downloading Electron[^]*Checksum mismatch\n.*installer failed: it ended with code 3/,
      ),
    });
  });

  test.skipIf(namespacesAreDenied)('is not tried in a folder that the user may not write', () => {
    const project = undownloaded();
    const folder = project.at('petasos/node_modules/electron');
    chmodSync(folder, 0o555);
    const { printed } = project.run([...AS_A_USER, ...PETASOS]);
    expect(printed).toMatch(new RegExp(`sudo \\S+ ${folder}/install.js\n$`));
  });

  test('is not tried by a Node that cannot require an ES module', () => {
    const project = undownloaded();
    for (const command of [START, PETASOS]) {
      expect(project.run(command, { NODE_OPTIONS: '--no-experimental-require-module' })).toEqual({
        status: 1,
        printed: expect.stringMatching(/^petasos: Node .* has require\(\) of ES modules turned off.*\n$/),
      });
    }
  });
});

describe.skipIf(namespacesAreDenied).each([
  ['npm start', START],
  ['npm run dev', ['node', 'scripts/task.mjs', 'dev']],
  ['petasos', PETASOS],
])('%s', (_name, command) => {
  test('opens Electron as an app, and turns the sandbox off only for root, saying so', () => {
    const project = installed();
    const user = project.run([...AS_A_USER, ...command, '--demo'], { ELECTRON_RUN_AS_NODE: '1' });
    expect(user.printed).toContain('--demo (as Node: no)');
    expect(user.printed).not.toContain('sandbox');
    expect(project.run([...AS_ROOT, ...command]).printed).toMatch(/sandbox is off[^]*got: .*--no-sandbox/);
  });

  test('gives the remedy where the real Electron has no sandbox, and starts one that has', () => {
    const project = installed();
    const start = (...args: string[]) => project.run([...AS_A_USER_DENIED_NAMESPACES, ...command, ...args]);
    // The mock stands for an Electron whose helper is set up, or for which AppArmor makes an exception.
    expect(start('--demo').printed).toMatch(/got: (\S+ )?--demo/);

    project.program('runtime/electron', `[ "$1" = --version ] && exec "${process.execPath}" "$@"; echo "got: $*"`);
    const helper = project.at('runtime/chrome-sandbox');
    const denied = start();
    expect(denied.printed).toContain(`\n  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}\n`);
    expect(denied).toEqual({ status: 1, printed: expect.not.stringContaining('got:') });
    expect(start('--no-sandbox').printed).toMatch(/got: (\S+ )?--no-sandbox\n/);
  });
});
