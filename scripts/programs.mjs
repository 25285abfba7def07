import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = join(dirname(fileURLToPath(import.meta.url)), '..');

export const isRoot = process.getuid?.() === 0;

export function fail(message) {
  console.error(`petasos: ${message}`);
  process.exit(1);
}

export function onPath(name) {
  return [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'].some((folder) => existsSync(join(folder, name)));
}

/** Runs a program in the project's folder, and ends this script with it if it fails. */
export function run([program, ...args], env = {}, cwd = root) {
  const shell = program === 'npm' && process.platform === 'win32';
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit', shell, env: { ...process.env, ...env } });
  if (error) fail(`could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** What it prints, or null if it fails. */
export function output([program, ...args], options = {}) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
  return status === 0 ? stdout : null;
}
