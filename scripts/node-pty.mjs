import { chmodSync, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** On macOS node-pty starts every terminal through a helper, which it publishes without the execute bit. */
export function makeHelpersExecutable(folder) {
  for (const build of ['build/Release', 'prebuilds/darwin-arm64', 'prebuilds/darwin-x64']) {
    const helper = join(folder, build, 'spawn-helper');
    if (existsSync(helper) && (statSync(helper).mode & 0o111) !== 0o111) chmodSync(helper, 0o755);
  }
}

/** Linux has no prebuilt addon: node-pty's install script compiles it, unless npm was told to skip scripts. */
export function isBuilt(folder, platform, arch) {
  const has = (build) => existsSync(join(folder, build, 'pty.node'));
  const isThisSystem = platform === process.platform && arch === process.arch;
  return has(`prebuilds/${platform}-${arch}`) || (isThisSystem && has('build/Release'));
}

/** Mends what it can, and warns of the rest: all but the local terminal works without node-pty. */
export function checkTerminal() {
  const folder = dirname(createRequire(import.meta.url).resolve('node-pty/package.json'));
  const warn = (reason) => console.error(`petasos: the terminal will not start, because ${reason}`);
  if (!isBuilt(folder, process.platform, process.arch))
    warn(`npm did not build node-pty. To build it:\n  npm run install --prefix "${folder}"`);
  if (process.platform !== 'darwin') return;
  try {
    makeHelpersExecutable(folder);
  } catch (error) {
    warn(`node-pty's helper is not executable. Run:\n  sudo chmod +x "${error.path}"`);
  }
}
