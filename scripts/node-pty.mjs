// @ts-check
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { attempt, isWritable, npmHere, root, say } from './programs.mjs';
import { howToInstall, missingOf, TO_COMPILE } from './system-packages.mjs';

/**
 * On macOS node-pty starts every terminal through a helper, which must keep its execute bit when it is copied.
 * @param {string} folder
 */
export function makeHelpersExecutable(folder) {
  for (const build of ['build/Release', 'prebuilds/darwin-arm64', 'prebuilds/darwin-x64']) {
    const helper = join(folder, build, 'spawn-helper');
    if (existsSync(helper) && (statSync(helper).mode & 0o111) !== 0o111) chmodSync(helper, 0o755);
  }
}

/**
 * Whether there is a prebuilt addon for that system, or one that was compiled here.
 * @param {string} folder
 * @param {string} platform
 * @param {string} arch
 */
export function isBuilt(folder, platform, arch) {
  /** @param {string} build */
  const has = (build) => existsSync(join(folder, build, platform === 'win32' ? 'conpty.node' : 'pty.node'));
  const isThisSystem = platform === process.platform && arch === process.arch;
  return has(`prebuilds/${platform}-${arch}`) || (isThisSystem && has('build/Release'));
}

/** Where the app would load node-pty from, or else where it belongs. */
function packageFolder() {
  const places = createRequire(import.meta.url).resolve.paths('node-pty') ?? [];
  return places.map((place) => join(place, 'node-pty')).find(existsSync) ?? join(root, 'node_modules/node-pty');
}

/**
 * npm leaves out an optional package when told to, or when its build fails. It is fetched in a scratch project, because
 * an install in ours would rearrange every other package.
 * @param {string} folder
 */
function fetchInto(folder) {
  const { optionalDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(folder), '.node-pty-'));
  try {
    const dependencies = { 'node-pty': optionalDependencies['node-pty'] };
    writeFileSync(join(scratch, 'package.json'), JSON.stringify({ dependencies }));
    const failure = attempt(npmHere('install', '--install-strategy=nested'), { cwd: scratch });
    if (!failure) renameSync(join(scratch, 'node_modules/node-pty'), folder);
    return failure;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** @param {string} folder */
function compile(folder) {
  // Most installs of Node carry its headers, which spares node-gyp a download.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/common.gypi')) ? { npm_config_nodedir: prefix } : {};
  return attempt(npmHere('run', 'install'), { cwd: folder, env: { ...headers, ...process.env } });
}

/**
 * @param {NodeJS.Platform} platform
 * @returns {string | null} Why the terminal will not start, and what to do.
 */
function mendTerminal(platform) {
  const folder = packageFolder();
  if (!isBuilt(folder, platform, process.arch)) {
    const target = existsSync(folder) ? folder : root;
    if (!isWritable(target))
      return `node-pty is missing or not built, and you may not write to ${target}. Install Petasos again, with its optional packages.`;
  }
  if (!existsSync(folder)) {
    say("fetching node-pty, the terminal's module");
    const failure = fetchInto(folder);
    if (failure) return `npm could not fetch node-pty: ${failure.reason}.`;
  }
  if (!isBuilt(folder, platform, process.arch)) {
    const missing = platform === 'linux' ? missingOf(TO_COMPILE) : [];
    if (missing.length > 0)
      return `node-pty must be compiled, which takes ${missing.join(', ')}. The next start does so once they are there. ${howToInstall(missing)}`;
    say("building node-pty, the terminal's module");
    const failure = compile(folder);
    if (failure) return `the build of node-pty failed: ${failure.reason}. The next start tries again.`;
  }
  return null;
}

/**
 * Mends what it can, and warns of the rest.
 * @param {NodeJS.Platform} platform
 */
export function checkTerminal(platform = process.platform) {
  const problem = mendTerminal(platform);
  if (problem) say(`the local terminal will not start, though the rest works, because ${problem}`);
}
