import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Set by run.mjs, since a bundle does not lie in the repository. */
export const ROOT = process.env.PETASOS_TEST_ROOT!;
export const PYTHON = process.env.PETASOS_TEST_PYTHON!;

export const SYSTEM = join(process.env.SystemRoot!, 'System32');

export const isWine = 'WINEPREFIX' in process.env;

/** Made by prepare.ts. */
export const VENV = join(import.meta.dirname, 'venv');
export const LAUNCHER = join(import.meta.dirname, 'launcher.exe');

const EMPTY_ZIP = Buffer.from('PK\x05\x06'.padEnd(22, '\0'), 'latin1');

/**
 * Makes a real .exe as pip does: its launcher, a `#!` line and an archive. The program runs `command` with its own path
 * and then its arguments.
 */
export function writeExe(path: string, command: string[]) {
  const line = `#!${command.map((word) => `"${word}"`).join(' ')}\n`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat([readFileSync(LAUNCHER), Buffer.from(line), EMPTY_ZIP]));
  return path;
}
