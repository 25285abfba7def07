// @ts-check
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmHere, root, run, say } from './programs.mjs';
import { checkRequirements } from './requirements.mjs';

/**
 * Does the work unless the stamp shows that it was done for these very inputs.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => void} work
 */
function unlessDone(stamp, inputs, work) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input).update(readFileSync(input));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  work();
  writeFileSync(stamp, digest);
}

/** No install script runs: they would need a compiler, and every addon that the app loads comes prebuilt. */
export function ensureDependencies() {
  checkRequirements();
  unlessDone(join(root, 'node_modules/.installed'), [join(root, 'package-lock.json')], () => {
    say('installing the npm packages');
    run(npmHere('ci', '--include=dev', '--include=optional'));
  });
}

export const ELECTRON_VITE = [process.execPath, join(root, 'node_modules/electron-vite/bin/electron-vite.js')];

export function ensureBuild() {
  const sources = readdirSync(join(root, 'src'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const inputs = [...sources.sort(), join(root, 'package-lock.json'), join(root, 'electron.vite.config.ts')];
  unlessDone(join(root, 'out/.built'), inputs, () => {
    say('building the app');
    run([...ELECTRON_VITE, 'build', '--logLevel', 'warn']);
  });
}
