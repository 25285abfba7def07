import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { renameSession } from '#main/hermes/cli';
import { findInstall } from '#main/hermes/install';
import { runSideScript } from '#main/hermes/side-script';
import { transcribe } from '#main/hermes/voice';
import { ask, hermesOn, openChat } from './app.ts';
import { isAlive, LAYOUTS, signal, test, until } from './computer.ts';

const AWKWARD = 'Grüße "aus" 東京: 100% of %PATH% & ^ more \\';

for (const layout of LAYOUTS) {
  test(`${layout}: it is found off the PATH, and runs a turn with the extension`, async (computer) => {
    await computer.installHermes(layout);
    const { chat } = openChat(computer);
    assert.equal(await ask(chat, AWKWARD), `You said: ${AWKWARD}`);
    assert.equal(chat.view.session.extension?.type, 'on');
    assert.deepEqual(
      computer.starts().map(({ argv, cwd }) => [argv, cwd]),
      [[['-p', 'default', 'acp'], computer.project]],
    );
  });

  test(`${layout}: plain Hermes runs a turn, gets a title whole, and ends with the app`, async (computer) => {
    await computer.installHermes(layout);
    const { chat, hermes, quit } = openChat(computer, { useExtension: false });
    assert.equal(await ask(chat, 'Hello'), 'You said: Hello');
    await renameSession(hermes, chat.view.sessionId!, AWKWARD, signal);
    assert.equal(computer.starts().at(-1)!.argv.at(-1), AWKWARD);

    const { pid } = computer.starts()[0]!;
    assert.ok(isAlive(pid));
    await quit();
    await until('the agent has gone', () => !isAlive(pid));
  });

  test(`${layout}: dictation runs in its Python, and leaves no recording`, async (computer) => {
    await computer.installHermes(layout);
    assert.equal(await transcribe(hermesOn(computer), Buffer.from(AWKWARD), signal), AWKWARD);
    assert.deepEqual(readdirSync(computer.temporary), []);
  });
}

test("a hermes.cmd of the user's own is found on the PATH, and runs a turn", async (computer) => {
  const command = await computer.installHermes();
  computer.env.REAL_HERMES = command;
  computer.write(join(computer.bin, 'hermes.cmd'), '@echo off\r\nset WRAPPED=yes\r\n"%REAL_HERMES%" %*\r\n');
  assert.equal(await ask(openChat(computer).chat, 'Hello'), 'You said: Hello');
  assert.equal(computer.starts()[0]!.env.WRAPPED, 'yes');
});

test("a program that Hermes starts does not inherit the chat's input, and so does not wait for it", async (computer) => {
  await computer.installHermes();
  computer.env.STAND_IN_PROBES = '1';
  assert.equal(await ask(openChat(computer).chat, 'Hello'), 'You said: Hello');
});

test('a path that is typed in may have spaces, quotes, forward slashes or no ending', async (computer) => {
  const command = await computer.installHermes();
  for (const typed of [command, `"${command}"`, command.replaceAll('\\', '/'), command.replace(/\.exe$/, '')]) {
    const { program } = await findInstall(computer.host, { command: typed }, signal);
    assert.deepEqual(program, [command], typed);
  }
});

test('with no Hermes, the remedy is one for Windows', async ({ host, hermesHome }) => {
  const { program, home } = await findInstall(host, {}, signal);
  assert.equal(home, hermesHome);
  assert.match('remedy' in program ? program.remedy : '', /`where\.exe hermes`/);
});

test('a side script that is cancelled leaves no temporary file', async (computer) => {
  await computer.installHermes();
  const source = `import pathlib, tempfile, time
def answer(mark):
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(mark).write_text(folder, encoding='utf-8')
        time.sleep(600)`;
  const [mark, cancel] = [computer.write(join(computer.home, 'mark'), ''), new AbortController()];
  const script = { source, request: mark, answer: z.null(), what: 'wait' };
  const running = runSideScript(hermesOn(computer), script, cancel.signal);
  await until('it has made its folder', () => existsSync(readFileSync(mark, 'utf8')));
  cancel.abort();
  await assert.rejects(running, /aborted/);
  assert.ok(!existsSync(readFileSync(mark, 'utf8')));
});

test("Hermes's Python reads files as UTF-8 where the user has set PYTHONUTF8", async (computer) => {
  await computer.installHermes();
  computer.env.PYTHONUTF8 = '1';
  const request = computer.write(join(computer.home, 'notes.txt'), AWKWARD);
  const script = { source: 'def answer(path): return open(path).read()', request, answer: z.string(), what: 'read' };
  assert.equal(await runSideScript(hermesOn(computer), script, signal), AWKWARD);
});
