import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { findGit } from '#main/changes/find-git';
import { runQuickCommand } from '#main/hermes/quick-command';
import { gitBranch } from '#main/host/git';
import { run } from '#main/host/run';
import { ask, openChat } from './app.ts';
import { AWKWARD_ARGUMENTS, type Computer, isAlive, signal, test, until } from './computer.ts';
import { isWine, PYTHON, SYSTEM } from './programs.ts';

const PRINTS_ARGUMENTS = 'console.log(JSON.stringify(args))';

async function argumentsSeen({ host, project }: Computer, argv: string[]) {
  const { stdout, stderr } = await run(host, { argv, cwd: project }, signal);
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

test("a git.exe or a cmd.exe in the chat's folder is not run, and the PATH's git is", async (computer) => {
  const { host, project } = computer;
  const haveRun = computer.plant('git.exe', 'cmd.exe', 'hermes.exe', 'python.exe', 'powershell.exe', 'taskkill.exe');
  computer.env.Path = `.;;${computer.env.Path}`;
  const git = computer.program(join(computer.bin, 'git.exe'), "console.log('git version 2.50.0.windows.1')");
  await computer.installHermes();

  await gitBranch(host, project, signal);
  assert.equal((await findGit(host, signal)).path, git);
  assert.match((await run(host, { argv: ['git'], cwd: project }, signal)).stdout, /^git version/);
  assert.equal(await runQuickCommand(host, 'echo hi', project, signal), 'hi');
  await assert.rejects(host.spawn({ argv: ['python'], cwd: project }, signal), /does not exist|not found/);
  const { chat, quit } = openChat(computer);
  await ask(chat, 'Hello');
  await quit();
  assert.deepEqual(haveRun(), []);

  // Node by itself does run it.
  execFileSync('git', { cwd: project, env: computer.env, stdio: 'pipe' });
  assert.deepEqual(haveRun(), ['git.exe']);
});

test("a program that we start does not look in the chat's folder either", async (computer) => {
  const haveRun = computer.plant('git.exe');
  computer.program(join(computer.bin, 'git.exe'), "console.log('from the PATH')");
  const script = "process.stdout.write(require('child_process').execFileSync('git'))";
  const { stdout } = await run(
    computer.host,
    { argv: [process.execPath, '-e', script], cwd: computer.project },
    signal,
  );
  assert.deepEqual([stdout.trim(), haveRun()], ['from the PATH', []]);
});

test(
  "nor does a batch file's command",
  async (computer) => {
    const haveRun = computer.plant('tool.exe');
    computer.program(join(computer.bin, 'tool.exe'), PRINTS_ARGUMENTS);
    computer.write(join(computer.bin, 'shim.cmd'), '@tool %*\r\n');
    assert.deepEqual([await argumentsSeen(computer, ['shim', 'a']), haveRun()], [['a'], []]);
  },
  { skip: isWine && "wine's cmd.exe ignores NoDefaultCurrentDirectoryInExePath" },
);

test('an .exe gets each argument whole', async (computer) => {
  const args = [...AWKWARD_ARGUMENTS, 'two\nlines'];
  computer.program(join(computer.bin, 'show.exe'), PRINTS_ARGUMENTS);
  assert.deepEqual(await argumentsSeen(computer, ['show', ...args]), args);
});

for (const argument of AWKWARD_ARGUMENTS) {
  test(
    `a .cmd on the PATH hands on ${JSON.stringify(argument)} whole`,
    async (computer) => {
      computer.program(join(computer.bin, 'real.exe'), PRINTS_ARGUMENTS);
      computer.write(join(computer.bin, 'show'), '#!/bin/sh\n');
      computer.write(join(computer.bin, 'show.cmd'), '@"%~dp0real.exe" %*\r\n');
      assert.deepEqual(await argumentsSeen(computer, ['show', argument, 'end']), [argument, 'end']);
    },
    { skip: isWine && argument.includes('%') && "wine's cmd.exe expands a variable's value a second time" },
  );
}

test('a quick command keeps its quotes, and may use a pipe and a variable', async (computer) => {
  const quick = (command: string) => runQuickCommand(computer.host, command, computer.project, signal);
  computer.write(join(computer.project, 'my notes.txt'), 'alpha\r\nbeta\r\n');
  assert.equal(await quick('echo "a b"'), '"a b"');
  assert.equal(await quick('type "my notes.txt"'), 'alpha\r\nbeta');
  assert.equal(await quick(`"${process.execPath}" -p "1 + 2"`), '3');
  assert.equal(await quick('echo one&& echo %PATHEXT%'), `one\r\n${computer.env.PATHEXT}`);
  assert.equal(await quick('exit 3'), 'Exit code 3');
});

test("what cmd.exe's own commands print keeps its letters", async (computer) => {
  computer.write(join(computer.project, 'é 東.txt'), '');
  const printed = await runQuickCommand(computer.host, 'echo Grüße!&& dir /b *.txt', computer.project, signal);
  assert.equal(printed, 'Grüße!\r\né 東.txt');
});

test('ending a program ends all below it, and no other', async ({ host }) => {
  // Python, because Node would put its children in a job that ends with it.
  const script = `import os, subprocess, sys, time
depth, script = int(sys.argv[1]), sys.argv[2]
print(os.getpid(), flush=True)
if depth: subprocess.Popen([sys.executable, '-c', script, str(depth - 1), script], stdout=sys.stdout)
time.sleep(600)`;
  const start = async () => {
    const program = await host.spawn({ argv: [PYTHON, '-c', script, '2', script] }, signal);
    let printed = '';
    program.stdout.on('data', (chunk) => (printed += chunk));
    await until('all three run', () => printed.split('\n').length > 3);
    return { program, pids: printed.trim().split(/\s+/).map(Number) };
  };
  const [first, second] = [await start(), await start()];
  await first.program.end();
  await until('the first three have gone', () => !first.pids.some(isAlive));
  assert.deepEqual(second.pids.map(isAlive), [true, true, true]);
  await host.close();
  await until('the others have gone', () => !second.pids.some(isAlive));
});

test('a program that ends gives its output and its exit code', async ({ host }) => {
  const script = "process.stdin.pipe(process.stdout); process.exitCode = 7; console.error('é')";
  const finished = await run(host, { argv: [process.execPath, '-e', script] }, signal, { input: 'a\r\nb\n\x1a東' });
  assert.deepEqual(finished, { code: 7, stdout: 'a\r\nb\n\x1a東', stderr: 'é\n' });
});

test(
  "a folder that an installer adds to the user's PATH counts from the next search",
  async (computer) => {
    const { host } = computer;
    const tool = computer.program(join(computer.home, 'new tool/tool.exe'), "console.log('found')");
    await assert.rejects(run(host, { argv: ['tool'] }, signal));
    const reg = (...args: string[]) => execFileSync(join(SYSTEM, 'reg.exe'), args, { stdio: 'pipe' });
    const value = ['HKCU\\Environment', '/v', 'Path', '/f'];
    reg('add', ...value, '/t', 'REG_EXPAND_SZ', '/d', dirname(tool).replace(computer.home, '%USERPROFILE%'));
    computer.closers.push(() => reg('delete', ...value));
    host.probeAgain();
    assert.equal((await run(host, { argv: ['tool'] }, signal)).stdout, 'found\n');
  },
  { skip: !isWine && "it would change this user's registry" },
);
