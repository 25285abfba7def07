import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { launchCommand } from '#main/hermes/launchers';
import type { Command } from '#main/host/host';
import { hermesOn } from './app.ts';
import { AWKWARD_ARGUMENTS, type Computer, isAlive, signal, test, until } from './computer.ts';
import { PYTHON } from './programs.ts';

async function open({ host, project, logged }: Computer, command: Command) {
  const terminal = await host.openTerminal({ cwd: project, ...command }, { columns: 120, rows: 30 }, signal);
  let screen = '';
  terminal.output.setEncoding('utf8').on('data', (text: string) => {
    screen += text;
    logged.push(JSON.stringify(text));
  });
  const shows = async (pattern: RegExp) => {
    const look = () => pattern.exec(stripVTControlCharacters(screen));
    await until(`it shows ${pattern}`, look);
    return look()!;
  };
  return { terminal, shows };
}

/** Wine gives a terminal's program no standard streams, so this one opens the console by name. */
const PROMPT = `import os, sys
screen, keys = open('CONOUT$', 'w', encoding='utf-8'), open('CONIN$', 'r', encoding='utf-8')
print(f'pid:{os.getpid()};', file=screen, flush=True)
for line in keys:
    if line == 'quit\\n': sys.exit(5)
    print(f'got:{line.strip().upper()};', file=screen, flush=True)`;

test("the shell is Windows' cmd.exe, and not one in the chat's folder", async (computer) => {
  const haveRun = computer.plant('cmd.exe');
  computer.env.SHELL = '/bin/bash';
  const command = await launchCommand(hermesOn(computer), 'shell', computer.project, null, signal);
  const { terminal } = await open(computer, { ...command, argv: [...command.argv, '/c', 'exit 5'] });
  assert.deepEqual([await terminal.exited, haveRun()], [{ code: 5, signal: null }, []]);
});

test('a program takes keys, shows its answer and gives its exit code', async (computer) => {
  const { terminal, shows } = await open(computer, { argv: [PYTHON, '-c', PROMPT] });
  await shows(/pid:\d+;/);
  terminal.resize({ columns: 90, rows: 20 });
  terminal.write('grün\r');
  await shows(/got:GRÜN;/);
  terminal.write('quit\r');
  assert.deepEqual(await terminal.exited, { code: 5, signal: null });
});

test('closing a terminal ends its program', async (computer) => {
  const { terminal, shows } = await open(computer, { argv: [PYTHON, '-c', PROMPT] });
  const pid = Number((await shows(/pid:(\d+);/))[1]);
  assert.ok(isAlive(pid));
  await terminal.end();
  await until('it has gone', () => !isAlive(pid));
});

test('a program in a terminal gets each argument whole', async (computer) => {
  const source = "require('fs').writeFileSync('seen.json', JSON.stringify(args))";
  computer.program(join(computer.bin, 'show.exe'), source);
  const { terminal } = await open(computer, { argv: ['show', ...AWKWARD_ARGUMENTS] });
  await terminal.exited;
  assert.deepEqual(JSON.parse(readFileSync(join(computer.project, 'seen.json'), 'utf8')), AWKWARD_ARGUMENTS);
});
