// Runs the *.test.ts files here on Windows' own Node: directly on Windows, and under wine on Linux.
// Vite and Vitest do not load under wine, so each file is bundled first and uses node:test.
// Arguments pick files by a part of their names.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build } from 'vite';
import { fail, output, root } from '../../scripts/programs.mjs';
import { startWine } from '../../scripts/wine.mjs';

/** This only ends a hung file. */
const FILE_LIMIT_MS = 10 * 60_000;

/** @returns {import('../../scripts/wine.mjs').Windows} */
function thisWindows() {
  const python = output([
    'python',
    '-X',
    'utf8',
    '-c',
    'import sys; assert sys.version_info >= (3, 11); print(sys.executable)',
  ]);
  if (!python) fail('these tests need Python 3.11 or later on the PATH, as `python`.');
  return { node: [process.execPath], python: python.trim(), env: process.env, spell: (path) => path, stop() {} };
}

/**
 * As electron-vite does, it bundles a `?modulePath` import on its own and gives that bundle's path.
 * @type {import('vite').Plugin}
 */
const modulePath = {
  name: 'module-path',
  enforce: 'pre',
  load(id) {
    const [path, query] = id.split('?');
    if (query !== 'modulePath') return null;
    const fileName = `${basename(path, '.ts')}.mjs`;
    this.emitFile({ type: 'chunk', id: path, fileName });
    return `import { join } from 'node:path'; export default join(import.meta.dirname, '${fileName}');`;
  },
};

/**
 * @param {string[]} entries
 * @param {string} outDir
 */
async function bundle(entries, outDir) {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const output = { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' };
  await build({
    configFile: false,
    root,
    logLevel: 'error',
    resolve: { alias: { '#shared': join(root, 'src/shared'), '#main': join(root, 'src/main') } },
    plugins: [modulePath],
    ssr: { noExternal: true, external: Object.keys({ ...dependencies, ...optionalDependencies }) },
    build: { ssr: true, target: 'node22', outDir, rollupOptions: { input: entries, output } },
  });
  symlinkSync(join(root, 'node_modules'), join(outDir, 'node_modules'), 'junction');
}

/**
 * Runs one bundle and prints what it said. Windows' Node cannot write to a pipe of Linux's, so that goes by a file.
 * @param {string} name
 * @param {string[]} flags Node's.
 * @returns {Promise<boolean>} Whether it exited with 0.
 */
async function runBundle(name, flags = []) {
  const log = join(folder, 'output.txt');
  const file = openSync(log, 'w');
  const [program, ...args] = [...windows.node, ...flags, windows.spell(join(folder, 'out', `${name}.mjs`))];
  const env = { ...windows.env, PETASOS_TEST_ROOT: windows.spell(root), PETASOS_TEST_PYTHON: windows.python };
  const child = spawn(program, args, { cwd: folder, env, stdio: ['ignore', file, file], timeout: FILE_LIMIT_MS });
  const [code] = await once(child, 'exit');
  closeSync(file);
  process.stdout.write(readFileSync(log));
  return code === 0;
}

/**
 * A file that ends badly with no failed test, or that has no test, counts as one failure.
 * @param {string} name
 * @returns {Promise<{ passed: number, failed: number, skipped: number }>}
 */
async function runTests(name) {
  console.log(`\n${name}`);
  const report = join(folder, `${name}.tap`);
  const exitedWell = await runBundle(name, [
    '--test-force-exit',
    '--test-reporter=spec',
    '--test-reporter-destination=stdout',
    '--test-reporter=tap',
    `--test-reporter-destination=${windows.spell(report)}`,
  ]);
  const summary = existsSync(report) ? readFileSync(report, 'utf8') : '';
  /** @param {string} word */
  const count = (word) => Number(new RegExp(`^# ${word} (\\d+)`, 'm').exec(summary)?.[1] ?? 0);
  const failed = count('fail') + count('cancelled') || Number(!exitedWell || count('tests') === 0);
  return { passed: count('pass'), failed, skipped: count('skipped') };
}

const here = join(root, 'test/windows');
const filters = process.argv.slice(2);
const names = readdirSync(here)
  .filter((file) => file.endsWith('.test.ts') && (filters.length === 0 || filters.some((part) => file.includes(part))))
  .map((file) => basename(file, '.ts'));
if (names.length === 0) fail(`no file in test/windows matches ${filters.join(' or ')}, so nothing was run.`);
const hasWine = process.platform === 'linux' && process.arch === 'x64';
if (!hasWine && process.platform !== 'win32') fail('these tests need Windows, or Linux on x64 for wine.');

const folder = mkdtempSync(join(tmpdir(), 'petasos-windows-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
const windows = hasWine ? startWine(folder) : thisWindows();
process.prependOnceListener('exit', windows.stop);

await bundle(
  [...names, 'prepare', '../support/fake-hermes'].map((name) => join(here, `${name}.ts`)),
  join(folder, 'out'),
);
if (!(await runBundle('prepare'))) fail('the Windows programs that the tests need could not be made.');

const total = { passed: 0, failed: 0, skipped: 0 };
for (const name of names) for (const [word, count] of Object.entries(await runTests(name))) total[word] += count;
console.log(`\n${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
process.exit(total.failed === 0 && total.passed > 0 ? 0 : 1);
