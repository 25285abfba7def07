import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { editorCommands, openInEditor } from '#main/desktop/editor';
import type { HostFacts } from '#main/host/host';
import { resolveIn } from '#main/host/paths';
import { failureOf, localHost, signal, testFolder } from '../host/rig';

const linux: HostFacts = { platform: 'linux', home: '/home/a', env: { PATH: '.:/usr/bin' } };
const windows: HostFacts = {
  platform: 'win32',
  home: 'C:\\Users\\a',
  env: { PATH: 'C:\\bin', LOCALAPPDATA: 'C:\\Local', SystemRoot: 'D:\\Win' },
};

test('the editor that the user has chosen leads, and none is taken from the working folder', () => {
  expect(editorCommands(linux, '/p/a.sh', 3)[0]).toEqual(['/usr/bin/code', '--goto', '/p/a.sh:3']);
  const chosen = editorCommands({ ...linux, env: { ...linux.env, VISUAL: '/usr/bin/kate -b' } }, '/p/a.sh', 3);
  expect(chosen[0]).toEqual(['/usr/bin/kate', '--line', '3', '/p/a.sh']);
});

test("a project's file is kept from the editors that would load it", () => {
  const programs = editorCommands(linux, '/p/a.code-workspace').map(([program]) => program);
  expect(programs).toContain('/usr/bin/gedit');
  expect(programs).not.toContain('/usr/bin/code');
});

test('macOS ends with its text editor, and Windows with Notepad and never a shell', () => {
  expect(editorCommands({ ...linux, platform: 'darwin' }, '/p/a.command').at(-1)).toEqual([
    '/usr/bin/open',
    '-t',
    '/p/a.command',
  ]);
  const commands = editorCommands(windows, 'C:\\p\\a&b.bat', 2);
  expect(commands[0]).toEqual(['C:\\Local\\Programs\\Microsoft VS Code\\Code.exe', '--goto', 'C:\\p\\a&b.bat:2']);
  expect(commands.at(-1)).toEqual(['D:\\Win\\notepad.exe', 'C:\\p\\a&b.bat']);
  expect(commands.filter(([program]) => !program.endsWith('.exe'))).toEqual([]);
});

test("with no editor that we know, Linux's editor of plain text gets the file, unless that is a browser", async () => {
  const home = await testFolder();
  const program = (name: string, script: string) =>
    writeFile(join(home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const host = localHost(home, { PATH: home, SHELL: join(home, 'no-shell') });
  onTestFinished(() => host.close());
  const page = join(home, 'page.html');
  await program('gtk-launch', 'echo "$@" >> launched');
  await program('xdg-mime', 'echo browser.desktop');
  expect((await failureOf(openInEditor(host, page, 1, signal))).cause).toBe('No text editor for this file was found.');

  await program('xdg-mime', '[ "$3" = text/plain ] && echo pad.desktop || echo browser.desktop');
  await openInEditor(host, page, 1, signal);
  await expect.poll(() => readFile(join(home, 'launched'), 'utf8')).toBe(`pad.desktop ${page}\n`);
});

test("a path starts in the chat's folder", () => {
  expect(['a.txt', '../b', '~/c', '/d'].map((path) => resolveIn(linux, '/p/q', path))).toEqual([
    '/p/q/a.txt',
    '/p/b',
    '/home/a/c',
    '/d',
  ]);
  expect(resolveIn(windows, 'C:\\p', 'D:/x/y.txt')).toBe('D:\\x\\y.txt');
  expect(resolveIn(windows, '\\\\nas\\work\\p', 'a.txt')).toBe('\\\\nas\\work\\p\\a.txt');
});
