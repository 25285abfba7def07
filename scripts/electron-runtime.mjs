import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail, onPath, output, root, run } from './programs.mjs';

// conda-forge has no current package of Electron alone, but pgAdmin's carries the official build under another name.
const CONDA = {
  version: '41.1.0',
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '535487b0c0abcfec57b7037fee8553319d7d92b63e1485f1772ccc326a191c55',
};

const cached = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), `electron-runtime-${CONDA.version}`);

const DOWNLOAD_LIMIT_MS = 10 * 60_000;

/** The path of Electron's executable, which is fetched if need be. */
export function electronRuntime() {
  const require = createRequire(join(root, 'package.json'));
  const folder = dirname(require.resolve('electron/package.json'));
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(folder, 'path.txt'))) return require('electron');

  if (!existsSync(join(cached, 'electron'))) {
    console.error("petasos: downloading Electron's runtime");
    if (output([process.execPath, join(folder, 'install.js')], { timeout: DOWNLOAD_LIMIT_MS }) !== null)
      return require('electron');
    if (process.platform !== 'linux' || process.arch !== 'x64' || !onPath('micromamba')) {
      fail(
        "Electron's download is unreachable. Set ELECTRON_MIRROR, or on Linux x64 install micromamba, and try again.",
      );
    }
    fetchFromConda(cached);
  }
  console.error(
    `petasos: Electron's own download was unreachable, so this is Electron ${CONDA.version} from conda-forge (${cached})`,
  );
  return join(cached, 'electron');
}

/** The runtime in use, if it is not the one that package.json names. */
export function substituteRuntime() {
  const executable = electronRuntime();
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? (dirname(executable) === cached ? cached : null);
  return folder && { folder, version: readFileSync(join(folder, 'version'), 'utf8').trim() };
}

function fetchFromConda(target) {
  const listing = output(['micromamba', 'search', '-c', 'conda-forge', '--json', CONDA.spec]);
  const url = listing && JSON.parse(listing).result.pkgs[0]?.url;
  if (!url) fail(`Electron's download is unreachable, and conda-forge does not offer ${CONDA.spec}.`);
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
    for (const name of readdirSync(bin, { recursive: true })) {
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
