import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Hermes } from '#main/hermes/hermes';
import { scriptCommand } from '#main/hermes/python';
import { transcribe } from '#main/hermes/voice';
import { run } from '#main/host/run';
import { signal, test } from '../../support/unit';
import type { World } from '../../support/world';
import { CODE, installWithoutVenv } from './later-install';

const SCRIPT = String.raw`from __future__ import annotations
import sys, wanted
print(__name__, wanted.FROM, *sys.argv[1:], "'é\\")`;

/** Runs the script in a folder whose files are named like the modules that it needs. */
async function runScript(world: World, hermes: Hermes, options = {}): Promise<string | undefined> {
  world.write('packages/wanted.py', 'FROM = "Hermes"');
  for (const name of ['wanted', 'hermes_bootstrap', 'runpy'])
    world.write(`project/${name}.py`, 'raise SystemExit("planted")');
  const argv = await scriptCommand(hermes, SCRIPT, signal, options);
  if (!argv) return undefined;
  const command = { argv: [...argv, '-p', 'work'], cwd: world.project, env: { PYTHONPATH: '.' } };
  const { stdout, stderr } = await run(hermes.host, command, signal);
  return stdout + stderr;
}

const RAN = "__main__ Hermes -p work 'é\\\n";

test("with no venv, a script gets Hermes's packages and none of the working folder's", async ({ world, hermes }) => {
  installWithoutVenv(world);
  expect(await runScript(world, hermes)).toBe(RAN);
  expect(world.read('launches')).toBe('--print-runtime-command\n');
});

test('in a venv it gets the same, and Hermes is not asked', async ({ world, hermes }) => {
  const venv = join(world.home, CODE, 'venv');
  execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', venv]);
  const site = execFileSync(`${venv}/bin/python`, ['-c', 'import site; print(site.getsitepackages()[0])']);
  const bootstrap = join(String(site).trim().slice(world.home.length), 'hermes_bootstrap.py');
  world.write(bootstrap, `import sys\nsys.path.append('${world.home}/packages')`);
  world.write('launches', '');
  const program = world.program(`${CODE}/venv/bin/hermes`, 'echo "$@" >> "$HOME/launches"');
  world.program('bin/hermes', `unset PYTHONPATH\nexec "${program}" "$@"`);
  expect([await runScript(world, hermes), world.read('launches')]).toEqual([RAN, '']);
});

test("a user's wrapper is gone around only for a script that says it may be", async ({ world, hermes }) => {
  installWithoutVenv(world);
  world.installHermes('.hermes/bin/hermes');
  world.program('.local/bin/hermes', `export KEY=1\nexec ${world.home}/${CODE}/.hermes/bin/hermes "$@"`);
  expect([await runScript(world, hermes), world.read('launches')]).toEqual([undefined, '']);
  expect(await runScript(world, hermes, { pastWrapper: true })).toBe(RAN);
});

test.for([
  ['refuses the flag', 'echo "unrecognized arguments" >&2; exit 2'],
  ['would let the working folder in', `echo '["/usr/bin/python3", "-c", "import runpy; runpy.run_module(1)"]'`],
  ['starts Hermes in an unknown way', `echo '["/usr/bin/python3", "-I", "-c", "main()"]'`],
  ['names a Python that is elsewhere', `echo '["/in/a/container", "-I", "-c", "runpy.run_module(1)"]'`],
] as const)('there is no command where the launcher %s', async ([, answer], { world, hermes }) => {
  installWithoutVenv(world);
  world.program(`${CODE}/.hermes/bin/hermes`, answer);
  expect(await scriptCommand(hermes, SCRIPT, signal)).toBeUndefined();
});

test.for(['its own launcher', 'a launcher in a bundle'])(
  'dictation works with no venv, by %s',
  async (by, { world, hermes }) => {
    installWithoutVenv(world);
    if (by.includes('bundle')) {
      world.program('.local/bin/hermes', world.read(`${CODE}/.hermes/bin/hermes`));
      rmSync(join(world.home, CODE, '.hermes'), { recursive: true });
    }
    world.write(`${CODE}/hermes_cli/env_loader.py`, 'def load_hermes_dotenv(): pass');
    world.write('packages/speech.py', 'def hear(path): return open(path).read()');
    world.write(
      `${CODE}/tools/transcription_tools.py`,
      "import speech\ndef transcribe_audio(path): return {'success': True, 'transcript': speech.hear(path)}",
    );
    expect(await transcribe(hermes, Buffer.from('Hello'), signal)).toBe('Hello');
  },
);
