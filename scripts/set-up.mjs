import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run } from './programs.mjs';

/** Does the work unless the stamp shows that it was done for these very inputs. */
function unlessDone(stamp, inputs, work) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input).update(readFileSync(input));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  work();
  writeFileSync(stamp, digest);
}

export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or later is needed; this is ${process.version}.`);
  // These undo what an outer `npm pack --dry-run` or `npm install --global` leaves in the environment.
  const here = ['--dry-run=false', '--global=false'];
  unlessDone(join(root, 'node_modules/.installed'), [join(root, 'package-lock.json')], () =>
    run([
      'npm',
      'ci',
      ...here,
      '--include=dev',
      '--ignore-scripts=false',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ]),
  );
}

export const ELECTRON_VITE = [process.execPath, join(root, 'node_modules/electron-vite/bin/electron-vite.js')];

export function ensureBuild() {
  const sources = readdirSync(join(root, 'src'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const inputs = [...sources.sort(), join(root, 'package-lock.json'), join(root, 'electron.vite.config.ts')];
  unlessDone(join(root, 'out/.built'), inputs, () => run([...ELECTRON_VITE, 'build', '--logLevel', 'warn']));
}
