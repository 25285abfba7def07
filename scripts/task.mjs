// @ts-check
// What the npm scripts run. Each task does all of its own set-up, and passes on the arguments after its name.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { electronRuntime, substituteRuntime } from './electron-runtime.mjs';
import { launch } from './launch.mjs';
import { checkTerminal } from './node-pty.mjs';
import { describeLeftOut, testsLeftOut } from './portable-tests.mjs';
import { AS_AN_APP, fail, root, run, say } from './programs.mjs';
import { sandboxFlags } from './sandbox.mjs';
import { ELECTRON_VITE, ensureBuild, ensureDependencies } from './set-up.mjs';
import { ensurePackages, TO_RUN, TO_TEST } from './system-packages.mjs';

const [name = '', ...args] = process.argv.slice(2);

if (process.env.HERMES_BIN) process.env.HERMES_BIN = resolve(process.env.INIT_CWD ?? root, process.env.HERMES_BIN);

/** @param {import('./system-packages.mjs').Packages} [packages] */
function prepare(packages) {
  ensureDependencies();
  ensurePackages({ ...TO_RUN, ...packages });
  checkTerminal();
  return electronRuntime();
}

/**
 * Tests run on Electron's own Node: it is the one that ships, and better-sqlite3 needs a newer Node than 20.
 * @param {string[]} script
 * @param {{ windows: boolean }} needs
 */
function onElectronNode(script, { windows }, more = args) {
  const electron = prepare(TO_TEST);
  if (windows) ensureBuild();
  run([electron, ...script, ...more], { ELECTRON_RUN_AS_NODE: '1', SQLITE_USE_URI: '1' });
}

/** @param {string[]} filters */
function vitest(filters) {
  const leftOut = testsLeftOut(root, process.platform);
  // At the end, where it is read, and after a failure too.
  if (leftOut.length > 0) process.on('exit', () => say(describeLeftOut(leftOut)));
  const excluded = leftOut.map(({ file }) => `--exclude=${file}`);
  onElectronNode(['node_modules/vitest/vitest.mjs', 'run', ...excluded], { windows: false }, filters);
}

/** These run on the Hermes that HERMES_BIN names, where it is set, and otherwise on the stand-in. */
const ON_ANY_HERMES = ['row-habits', 'chat/transcript', 'chat/walk', 'unit/extended/'];

const onLinux = process.platform === 'linux';
const WHY_LINUX = 'they need Linux, for Xvfb, sshd and /proc';

/** @param {string} project */
function playwright(project) {
  if (!onLinux) fail(`no test that opens a window was run: ${WHY_LINUX}.`);
  onElectronNode(['node_modules/@playwright/test/cli.js', 'test', `--project=${project}`], { windows: true });
}

function install() {
  ensureDependencies();
  checkTerminal();
}

/** @type {Record<string, () => void>} */
const TASKS = {
  install,
  build() {
    ensureDependencies();
    ensureBuild();
  },
  /** npm runs this before it packs or installs from git, and also at the end of every install in a checkout. */
  prepare() {
    const { npm_command, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: gitSource } = process.env;
    if (npm_command === 'ci') return;
    // npm would link its temporary clone into the global folder and then delete it, and end in a page of ENOENT.
    if (gitSource && npm_config_global === 'true' && npm_config_install_links !== 'true')
      fail('to install globally from git, npm needs one more flag: npm install --global --install-links URL');
    if (!ELECTRON_VITE.every(existsSync)) ensureDependencies();
    ensureBuild();
  },
  package() {
    install();
    ensureBuild();
    const runtime = substituteRuntime();
    run([
      process.execPath,
      join(root, 'node_modules/electron-builder/cli.js'),
      '--publish=never',
      ...(runtime ? [`-c.electronDist=${runtime.folder}`, `-c.electronVersion=${runtime.version}`] : []),
      ...args,
    ]);
  },
  start() {
    const electron = prepare();
    ensureBuild();
    // npm runs scripts in the project's folder, and a relative --cwd is meant from where the user stood.
    launch(electron, args, process.env.INIT_CWD ?? root);
  },
  dev() {
    const electron = prepare();
    run([...ELECTRON_VITE, 'dev', '--watch', '--', ...sandboxFlags(electron, args), ...args], {
      ...AS_AN_APP,
      ELECTRON_EXEC_PATH: electron,
    });
  },
  test() {
    if (!onLinux) process.on('exit', () => say(`left out are all tests that open a window: ${WHY_LINUX}.`));
    vitest([]);
    if (onLinux) playwright('e2e*');
  },
  unit: () => vitest(args),
  e2e: () => playwright('e2e*'),
  hermes() {
    if (!process.env.HERMES_BIN)
      fail('no real Hermes to test against, so nothing was run. Set HERMES_BIN to its `hermes` program.');
    // Arguments are Playwright's, and so pick among its tests alone.
    if (args.length === 0) vitest([...ON_ANY_HERMES, 'test/hermes/']);
    playwright('hermes');
  },
  packaged: () => playwright('package'),
  windows() {
    ensureDependencies();
    run([process.execPath, join(root, 'test/windows/run.mjs'), ...args]);
  },
  bench: () => playwright('bench'),
};

const task = TASKS[name] ?? fail(`there is no task "${name}". These are: ${Object.keys(TASKS).join(', ')}.`);
task();
