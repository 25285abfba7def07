import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test as base, type TestOptions } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { LocalHost } from '#main/host/local/local-host';
import { PYTHON, ROOT, SYSTEM, VENV, writeExe } from './programs.ts';

/** These only end a hung test. */
const TEST_LIMIT_MS = 180_000;
const WAIT_LIMIT_MS = 45_000;

export const signal = new AbortController().signal;

export const AWKWARD_ARGUMENTS = [
  'two words',
  '',
  '"quoted"',
  '100% of %PATHEXT%',
  'a^b',
  'a&b | c > d',
  'say "a & b"',
  '!PATHEXT!',
  'C:\\my folder\\',
  'Grüße 東京',
];

/** Where Hermes's installers have put its command, oldest first. */
export const LAYOUTS = [
  'hermes.exe in a venv',
  "a copy of the venv's hermes.exe",
  "a hermes.cmd that starts the venv's",
  'hermes.exe with no venv',
  'hermes.cmd with no venv',
] as const;

/** A user's profile folder, with a project in it, and the host that the app would have there. */
export class Computer {
  readonly #top = realpathSync.native(mkdtempSync(join(tmpdir(), 'petasos-')));
  readonly home = join(this.#top, 'Jo Müller');
  readonly project = join(this.home, 'my project');
  /** On the PATH. */
  readonly bin = join(this.home, 'bin');
  readonly hermesHome = join(this.home, 'AppData/Local/hermes');
  readonly temporary = join(this.home, 'AppData/Local/Temp');
  readonly logged: string[] = [];
  readonly log = (_source: string, line: string) => void this.logged.push(line);
  /** The host reads it at its first use. The names are spelt as Windows spells them. */
  readonly env: NodeJS.ProcessEnv = {
    Path: `${this.bin};${SYSTEM}`,
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    ComSpec: join(SYSTEM, 'cmd.exe'),
    SystemRoot: process.env.SystemRoot,
    TEMP: this.temporary,
    USERPROFILE: this.home,
    LOCALAPPDATA: dirname(this.hermesHome),
    STAND_IN_NODE: process.execPath,
    STAND_IN_SCRIPT: join(import.meta.dirname, 'fake-hermes.mjs'),
    STAND_IN_WRITES_IN: this.home,
  };
  readonly host = new LocalHost({ log: this.log, launchEnv: this.env });
  /** What must end before the folder can go, last one first. */
  readonly closers: (() => unknown)[] = [() => this.host.close()];

  constructor() {
    for (const folder of [this.project, this.bin, this.hermesHome, this.temporary])
      mkdirSync(folder, { recursive: true });
  }

  write(path: string, content: string | Uint8Array) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** An .exe that runs this JavaScript, in which `args` are its arguments. */
  program(path: string, source: string) {
    const script = join(this.#top, `${crypto.randomUUID()}.cjs`);
    return writeExe(path, [process.execPath, this.write(script, `const args = process.argv.slice(3);\n${source}`)]);
  }

  /** Puts programs of these names in the project. Gives a function that names those that have run. */
  plant(...names: string[]) {
    const mark = (name: string) => join(this.#top, `${name}.ran`);
    for (const name of names)
      this.program(join(this.project, name), `require('fs').writeFileSync(${JSON.stringify(mark(name))}, '')`);
    return () => names.filter((name) => existsSync(mark(name)));
  }

  /** Real launchers and a real Python, with fake modules that start the stand-in. Gives the command's path. */
  async installHermes(layout: (typeof LAYOUTS)[number] = 'hermes.exe in a venv') {
    const code = join(this.hermesHome, 'hermes-agent');
    await cp(join(ROOT, 'test/windows/python'), code, { recursive: true });
    this.write(join(code, 'hermes_bootstrap.py'), '');
    const launch = join(code, 'launch.py');
    const [exe, cmd] = [join(this.hermesHome, 'bin/hermes.exe'), join(this.hermesHome, 'bin/hermes.cmd')];
    if (layout.endsWith('no venv')) {
      mkdirSync(join(code, '.hermes/bin'), { recursive: true });
      if (layout === 'hermes.exe with no venv') return writeExe(exe, [PYTHON, launch]);
      const script = `import runpy, sys; sys.argv.insert(1, 'hermes'); runpy.run_path(${JSON.stringify(launch)})`;
      const start = `import base64; exec(base64.b64decode('${Buffer.from(script).toString('base64')}'))`;
      return this.write(cmd, `@echo off\r\r\nchcp 65001 >nul\r\r\n"${PYTHON}" -I -c "${start}" %*\r\r\n`);
    }
    await cp(VENV, join(code, 'venv'), { recursive: true });
    this.write(join(code, 'venv/Lib/site-packages/hermes.pth'), '../../..');
    const command = [join(code, 'venv/Scripts/python.exe'), launch];
    const inVenv = writeExe(join(code, 'venv/Scripts/hermes.exe'), command);
    if (layout === 'hermes.exe in a venv') return inVenv;
    return layout.includes('.cmd') ? this.write(cmd, `@echo off\r\n"${inVenv}" %*\r\n`) : writeExe(exe, command);
  }

  /** Each start of the stand-in. */
  starts(): { pid: number; argv: string[]; cwd: string; env: Record<string, string> }[] {
    const lines = readFileSync(join(this.hermesHome, 'received.jsonl'), 'utf8').trim().split('\n');
    return lines.map((line) => JSON.parse(line)).filter(({ method }) => method === 'start');
  }

  /** Windows removes no file that is open, so this fails if the app has left one open or a program running. */
  async remove() {
    for (const close of this.closers.toReversed()) await close();
    await rm(this.#top, { recursive: true, maxRetries: 5 });
  }
}

export function test(name: string, body: (computer: Computer) => Promise<void>, options: TestOptions = {}) {
  void base(name, { timeout: TEST_LIMIT_MS, ...options }, async (context) => {
    const computer = new Computer();
    context.after(() => computer.remove());
    await body(computer).catch((error: unknown) => {
      for (const line of computer.logged.slice(-20)) context.diagnostic(line.slice(0, 300));
      throw error;
    });
  });
}

export async function until(what: string, isSo: () => unknown) {
  const deadline = Date.now() + WAIT_LIMIT_MS;
  while (!(await isSo())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await sleep(20);
  }
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
