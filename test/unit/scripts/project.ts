import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };

const ROOT = join(import.meta.dirname, '../../..');

const which = (name: string) => execFileSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).trim();

/**
 * The real scripts in a project of their own, run by the real Node and npm with no compiler on the PATH. Its packages
 * are small mocks in tarballs, and its Electron prints what it is given.
 */
export class Project {
  readonly top = realpathSync(mkdtempSync(join(tmpdir(), 'set-up-')));
  readonly root = join(this.top, 'petasos');
  readonly #dependencies: Record<string, string> = {};

  constructor() {
    onTestFinished(() => void execFileSync('sh', ['-c', 'chmod -R u+w "$0" && rm -r "$0"', this.top]));
    for (const folder of ['scripts', 'bin']) cpSync(join(ROOT, folder), join(this.root, folder), { recursive: true });
    this.write('petasos/electron.vite.config.ts', '');
    this.write('petasos/src/main.ts', '');
    mkdirSync(this.at('path'));
    for (const name of ['node', 'npm', 'sh', 'unshare']) symlinkSync(which(name), this.at(`path/${name}`));
    this.program('runtime/electron', 'echo "Electron got: $* (as Node: ${ELECTRON_RUN_AS_NODE:-no})"');
    this.publish(
      'electron',
      {},
      { 'index.js': `module.exports = ${JSON.stringify(this.at('runtime/electron'))};`, 'path.txt': '' },
    );
    this.publish(
      'electron-vite',
      {},
      {
        'bin/electron-vite.js': `
        const { ELECTRON_EXEC_PATH } = process.env;
        require('fs').mkdirSync('out', { recursive: true });
        if (process.argv[2] === 'dev')
          require('child_process').spawnSync(ELECTRON_EXEC_PATH, process.argv.slice(5), { stdio: 'inherit' });`,
      },
    );
    this.publish('better-sqlite3', { gypfile: false }, { 'binding.gyp': '{}' });
    this.publish(
      'node-pty',
      { scripts: { install: 'make --version && node build.js' } },
      {
        'build.js': `
        if (process.env.BREAK_BUILD) throw new Error('pty.cc: no such header');
        require('fs').mkdirSync('build/Release', { recursive: true });
        require('fs').writeFileSync('build/Release/pty.node', '');`,
      },
    );
  }

  at(path: string) {
    return join(this.top, path);
  }

  write(path: string, text: string) {
    mkdirSync(dirname(this.at(path)), { recursive: true });
    writeFileSync(this.at(path), text);
  }

  program(path: string, script: string) {
    this.write(path, `#!/bin/sh\n${script}\n`);
    chmodSync(this.at(path), 0o755);
  }

  installToolchain() {
    for (const name of ['python3', 'make', 'g++']) this.program(`path/${name}`, '');
  }

  publish(name: string, fields: object, files: Record<string, string>) {
    rmSync(this.at('package'), { recursive: true, force: true });
    this.write('package/package.json', JSON.stringify({ name, version: '1.0.0', ...fields }));
    for (const [path, text] of Object.entries(files)) this.write(`package/${path}`, text);
    execFileSync('tar', ['czf', `${name}.tgz`, 'package'], { cwd: this.top });
    this.#dependencies[name] = `file:${this.at(`${name}.tgz`)}`;
  }

  /** Writes package.json, in which node-pty is as optional as in the real one, and the lock file. */
  lock() {
    const declared = (optional: boolean) =>
      Object.fromEntries(
        Object.entries(this.#dependencies).filter(([name]) => name in manifest.optionalDependencies === optional),
      );
    const { name, version, description } = manifest;
    const dependencies = { dependencies: declared(false), optionalDependencies: declared(true) };
    this.write('petasos/package.json', JSON.stringify({ name, version, description, ...dependencies }));
    return this.npm('install', '--package-lock-only');
  }

  npm(...args: string[]) {
    const { status, printed } = this.run(['npm', ...args]);
    if (status !== 0) throw new Error(printed);
    return this;
  }

  run([program, ...args]: string[], env: Record<string, string> = {}) {
    const { status, stdout, stderr } = spawnSync(program!, args, {
      cwd: this.root,
      encoding: 'utf8',
      env: { PATH: this.at('path'), HOME: this.top, npm_config_offline: 'true', npm_config_audit: 'false', ...env },
    });
    return { status, printed: stderr + stdout };
  }
}
