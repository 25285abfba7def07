// @ts-check
// Which unit tests can run on a system. It is read from each file and all that it imports, so no list needs upkeep.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';

/** @type {{ reason: string, sign: RegExp, within: string[], barredOn: NodeJS.Platform[] }[]} */
const NEEDS = [
  {
    // What tests start is made for Linux: sshd, shell scripts, /usr/bin/python3, setpriv.
    reason: 'can start programs',
    sign: /(?<!import type [^;]*)(from |import\()'(node:child_process|node-pty)'/,
    within: ['test/', 'src/', 'scripts/'],
    barredOn: ['darwin', 'win32'],
  },
  { reason: 'read /proc', sign: /['`]\/proc\b/, within: ['test/'], barredOn: ['darwin', 'win32'] },
  {
    reason: 'make symbolic links or set file modes',
    sign: /\b(symlink|chmod)(Sync)?\(/,
    within: ['test/'],
    barredOn: ['win32'],
  },
];

const IMPORT = /(?:^(?:import|export) (?!type )(?:[^;']*from )?|\bimport\()'([.#][^'?]*)/gm;

/**
 * @param {string} project
 * @param {string} file Relative to the project, with forward slashes, like all the paths here.
 */
function readModule(project, file) {
  const source = readFileSync(join(project, file), 'utf8');
  const imports = [...source.matchAll(IMPORT)].flatMap(([, name = '']) => {
    const stem = name.startsWith('#') ? `src/${name.slice(1)}` : posix.join(posix.dirname(file), name);
    const files = [stem, `${stem}.ts`, `${stem}.tsx`, `${stem}/index.ts`];
    return files.find((path) => /\.(tsx?|mjs)$/.test(path) && existsSync(join(project, path))) ?? [];
  });
  const needs = NEEDS.filter(({ sign, within }) => within.some((top) => file.startsWith(top)) && sign.test(source));
  return { imports, needs };
}

/**
 * The unit test files that cannot run on this platform, each with the reason.
 * @param {string} project
 * @param {NodeJS.Platform} platform
 */
export function testsLeftOut(project, platform) {
  const barred = NEEDS.filter(({ barredOn }) => barredOn.includes(platform));
  if (barred.length === 0) return [];
  /** @type {Map<string, ReturnType<typeof readModule>>} */
  const modules = new Map();
  return readdirSync(join(project, 'test/unit'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.test\.tsx?$/.test(name))
    .map((name) => `test/unit/${name.replaceAll(sep, '/')}`)
    .sort()
    .flatMap((file) => {
      const reached = new Set([file]);
      for (const path of reached) {
        const module = modules.get(path) ?? readModule(project, path);
        modules.set(path, module);
        for (const imported of module.imports) reached.add(imported);
      }
      const needs = [...reached].flatMap((path) => modules.get(path)?.needs ?? []);
      const unmet = barred.find((need) => needs.includes(need));
      return unmet ? [{ file, reason: unmet.reason }] : [];
    });
}

/** @param {{ file: string, reason: string }[]} leftOut */
export function describeLeftOut(leftOut) {
  return NEEDS.flatMap(({ reason }) => {
    const files = leftOut.filter((test) => test.reason === reason).map(({ file }) => posix.parse(file));
    const folders = [...new Set(files.map(({ dir }) => dir))].map((folder) => {
      const names = files.filter(({ dir }) => dir === folder).map(({ name }) => name.replace(/\.test$/, ''));
      return `  ${folder}: ${names.join(', ')}`;
    });
    return files.length > 0
      ? [`left out, as they ${reason}, are these unit test files (${files.length}):`, ...folders]
      : [];
  }).join('\n');
}
