// Windows programs on Linux: Debian's wine, with conda-forge's builds of Node and Python for Windows.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail, onPath, run, say } from './programs.mjs';
import { ensurePackages } from './system-packages.mjs';

const PROGRAMS = ['nodejs=22', 'python=3.11'];

const cached = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'petasos-windows-node22-python311');

/**
 * A way to start Windows programs.
 * @typedef {object} Windows
 * @property {string[]} node The command that starts Node.
 * @property {string} python The path of Python, as Windows spells it.
 * @property {NodeJS.ProcessEnv} env
 * @property {(path: string) => string} spell Gives a path of this system as Windows spells it.
 * @property {() => void} stop Ends all that still runs there.
 */

/**
 * Installs what is missing, and makes a new Windows in the folder.
 * @param {string} folder
 * @returns {Windows}
 */
export function startWine(folder) {
  ensurePackages({ wine: () => onPath('wine') && onPath('wineserver') });
  if (!existsSync(cached)) fetchPrograms();
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    TMPDIR: folder,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(folder, 'wine'),
    WINEDEBUG: '-all',
    // Without these, wine offers to download Mono and Gecko, and writes menu entries.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  /** @param {string[]} args */
  const server = (...args) => spawnSync('wineserver', args, { env, stdio: 'ignore' });
  const stop = () => void (server('--kill'), server('--wait'));
  say('starting wine');
  // By itself the server leaves with its last program, and the next one can connect to it just as it goes.
  mkdirSync(env.WINEPREFIX);
  server('--persistent=120');
  // Node refuses the Windows 7 that wine 8 starts as.
  const { status } = spawnSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  if (status !== 0) {
    stop();
    fail(`wine could not make a 64-bit Windows in ${env.WINEPREFIX}. \`wine winecfg\` may say why.`);
  }
  /** @param {string} path */
  const spell = (path) => `Z:${path.replaceAll('/', '\\')}`;
  return { node: ['wine', join(cached, 'node.exe')], python: spell(join(cached, 'python.exe')), env, spell, stop };
}

function fetchPrograms() {
  if (!onPath('micromamba'))
    fail("micromamba is missing. It fetches conda-forge's Node and Python for Windows, so install it and try again.");
  say(`fetching Node and Python for Windows into ${cached}`);
  mkdirSync(dirname(cached), { recursive: true });
  const scratch = mkdtempSync(`${cached}-`);
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const from = ['--platform', 'win-64', '--override-channels', '--channel', 'conda-forge'];
  run(['micromamba', 'create', '--yes', '--prefix', join(scratch, 'env'), ...from, ...PROGRAMS]);
  renameSync(join(scratch, 'env'), cached);
}
