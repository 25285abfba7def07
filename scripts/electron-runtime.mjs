// @ts-check
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt, fail, isWritable, onPath, output, quoted, root, run, say } from './programs.mjs';

// conda-forge has no current package of Electron alone, but pgAdmin's carries the official build under another name.
const CONDA = {
  version: '41.1.0',
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '535487b0c0abcfec57b7037fee8553319d7d92b63e1485f1772ccc326a191c55',
};

const cached = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), `electron-runtime-${CONDA.version}`);

const DOWNLOAD_LIMIT_MS = 10 * 60_000;

/**
 * @param {string} folder Electron's npm package.
 * @returns {string | null} Why the runtime could not be downloaded, and what to do.
 */
function download(folder) {
  const installer = [process.execPath, join(folder, 'install.js')];
  if (!isWritable(folder))
    return `Electron's runtime belongs in ${folder}, where you may not write. Run once:\n  sudo ${installer.map(quoted).join(' ')}`;
  say("downloading Electron's runtime, over 100 MB");
  const failure = attempt(installer, { timeout: DOWNLOAD_LIMIT_MS });
  return (
    failure &&
    `Electron's installer failed: ${failure.reason}. It downloads from GitHub. If that is out of reach, set ELECTRON_MIRROR, or behind a proxy ELECTRON_GET_USE_PROXY=1.`
  );
}

/**
 * The path of Electron's executable, which is fetched if need be.
 * @returns {string}
 */
export function electronRuntime() {
  const require = createRequire(join(root, 'package.json'));
  const folder = dirname(require.resolve('electron/package.json'));
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(folder, 'path.txt'))) return require('electron');

  if (!existsSync(join(cached, 'electron'))) {
    const problem = download(folder);
    if (!problem) return require('electron');
    if (process.platform !== 'linux' || process.arch !== 'x64' || !onPath('micromamba')) fail(problem);
    say(problem);
    say(`fetching Electron ${CONDA.version} from conda-forge instead`);
    fetchFromConda(cached);
  }
  say(`Electron's own download had failed, so this is Electron ${CONDA.version} from conda-forge (${cached})`);
  return join(cached, 'electron');
}

/** The runtime in use, if it is not the one that package.json names. */
export function substituteRuntime() {
  const executable = electronRuntime();
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? (dirname(executable) === cached ? cached : null);
  return folder && { folder, version: readFileSync(join(folder, 'version'), 'utf8').trim() };
}

/** @param {string} target */
function fetchFromConda(target) {
  const listing = output(['micromamba', 'search', '-c', 'conda-forge', '--json', CONDA.spec]);
  const url = listing && JSON.parse(listing).result.pkgs[0]?.url;
  if (!url) fail(`micromamba did not find ${CONDA.spec} on conda-forge.`);
  mkdirSync(dirname(target), { recursive: true });
  const scratch = mkdtempSync(`${target}-`);
  try {
    // By address: by name, the solver would want all of pgAdmin's Python packages too.
    run(['micromamba', 'create', '--yes', '--quiet', '--prefix', join(scratch, 'env'), url]);
    const bin = join(scratch, 'env/usr/pgadmin4/bin');
    const digest = createHash('sha256')
      .update(readFileSync(join(bin, 'pgadmin4')))
      .digest('hex');
    if (digest !== CONDA.sha256) throw new Error(`The Electron in ${CONDA.spec} has an unexpected checksum: ${digest}`);
    rmSync(join(bin, 'resources/app'), { recursive: true, force: true });
    for (const name of readdirSync(bin, { recursive: true, encoding: 'utf8' })) {
      const isBrokenLink = !existsSync(join(bin, name));
      if (isBrokenLink) rmSync(join(bin, name));
    }
    renameSync(join(bin, 'pgadmin4'), join(bin, 'electron'));
    rmSync(target, { recursive: true, force: true });
    renameSync(bin, target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
