// @ts-check
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = join(dirname(fileURLToPath(import.meta.url)), '..');

export const isRoot = process.getuid?.() === 0;

/** A terminal inside another Electron app can have this variable set, and then Electron would be a plain Node. */
export const AS_AN_APP = { ELECTRON_RUN_AS_NODE: undefined };

/** @param {string} message */
export function say(message) {
  console.error(`petasos: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(1);
}

/** @param {string} name */
export function onPath(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.some((folder) => isAbsolute(folder) && existsSync(join(folder, name)));
}

/** @param {string} path */
export function isWritable(path) {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * One word of a POSIX shell's command that the user is asked to paste.
 * @param {string} word
 */
export const quoted = (word) => (/^[\w./+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * On Windows npm is a batch file, which only a shell starts. So its arguments must be plain words, and never paths.
 * @param {string[]} argv
 * @param {NodeJS.Platform} platform
 */
export function invocation([program = '', ...args], platform) {
  if (program === 'npm' && platform === 'win32')
    return { program: [program, ...args].join(' '), args: [], shell: true };
  return { program, args, shell: false };
}

/**
 * Runs a program with its output shown.
 * @param {string[]} argv
 * @param {{ env?: NodeJS.ProcessEnv, cwd?: string, timeout?: number }} options A variable that is undefined is unset.
 * @returns {{ status: number, reason: string } | null} How it failed, if it did.
 */
export function attempt(argv, { env, cwd = root, timeout } = {}) {
  const { program, args, shell } = invocation(argv, process.platform);
  const options = { cwd, shell, timeout, env: { ...process.env, ...env } };
  const { status, signal, error } = spawnSync(program, args, { ...options, stdio: 'inherit' });
  if (status === 0) return null;
  if (status !== null) return { status, reason: `it ended with code ${status}, and its own words are above` };
  if (error && 'code' in error && error.code === 'ETIMEDOUT') return { status: 1, reason: 'it took too long' };
  return { status: 1, reason: error ? `it could not start (${error.message})` : `it was ended by ${signal}` };
}

/**
 * Runs a program in the project's folder, and ends this script with it if it fails.
 * @param {string[]} argv
 * @param {NodeJS.ProcessEnv} env
 */
export function run(argv, env = {}, cwd = root) {
  const failure = attempt(argv, { env, cwd });
  if (!failure) return;
  say(`${argv[0]} failed: ${failure.reason}.`);
  process.exit(failure.status);
}

/**
 * What it prints, or null if it fails.
 * @param {string[]} argv
 * @param {{ timeout?: number }} options
 */
export function output([program = '', ...args], options = {}) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
  return status === 0 ? stdout : null;
}

/**
 * npm, told to work in its working folder and to run no install scripts, whatever an outer `npm pack --dry-run` or
 * `npm install --global` has left in the environment.
 * @param {string[]} args
 */
export const npmHere = (...args) => [
  'npm',
  ...args,
  '--dry-run=false',
  '--global=false',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];
