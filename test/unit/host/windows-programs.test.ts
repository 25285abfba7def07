import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Hermes } from '#main/hermes/hermes';
import { findInstall } from '#main/hermes/install';
import { launchCommand } from '#main/hermes/launchers';
import { diagnoseMcp } from '#main/hermes/mcp-diagnosis';
import { runQuickCommand } from '#main/hermes/quick-command';
import { windowsLine } from '#main/host/cmd-line';
import type { HostFacts } from '#main/host/host';
import { planStart } from '#main/host/local/start';
import { withWholePath } from '#main/host/lookup-rule';
import { placesOnPath } from '#main/host/programs';
import { failureOf, localHost, signal } from './rig';

const facts: HostFacts = {
  platform: 'win32',
  home: 'C:\\Users\\jo',
  env: { PATH: '.;C:\\npm;C:\\bin', PathExt: '.EXE;.JS;.CMD', SYSTEMROOT: 'D:\\Win' },
};

const CMD = 'D:\\Win\\System32\\cmd.exe';

/** A Windows with only these files. */
function windowsWith(...files: string[]) {
  const host = localHost('/');
  onTestFinished(() => host.close());
  const info = { type: 'file', size: 1, modifiedMs: 0, executable: true } as const;
  vi.spyOn(host, 'facts').mockResolvedValue(facts);
  vi.spyOn(host, 'stat').mockImplementation(async (paths) =>
    paths.map((realPath) => (files.includes(realPath) ? { ...info, realPath } : null)),
  );
  return host;
}

describe('finding a program', () => {
  test("tries PATHEXT's endings in each folder, but no document's and not the bare name", () => {
    expect(placesOnPath(facts, 'tool')).toEqual([
      'C:\\npm\\tool.exe',
      'C:\\npm\\tool.cmd',
      'C:\\bin\\tool.exe',
      'C:\\bin\\tool.cmd',
    ]);
    expect(placesOnPath(facts, 'tool.BAT')).toEqual(['C:\\npm\\tool.BAT', 'C:\\bin\\tool.BAT']);
    expect(placesOnPath(facts, 'bin/tool')).toEqual(['C:\\Users\\jo\\bin\\tool.exe', 'C:\\Users\\jo\\bin\\tool.cmd']);
    expect(placesOnPath({ ...facts, env: { PATH: 'C:\\bin' } }, 'signal-cli')).toContain('C:\\bin\\signal-cli.bat');
  });

  test.for([
    ['git', 'C:\\bin\\git.exe'],
    ['npx', 'C:\\npm\\npx.cmd'],
    ['C:\\npm\\npx', 'C:\\npm\\npx.cmd'],
  ] as const)("takes %s as %s, whatever lies in the chat's folder", async ([name, path]) => {
    const host = windowsWith('C:\\repo\\git.exe', 'C:\\bin\\git.exe', 'C:\\npm\\npx', 'C:\\npm\\npx.cmd');
    const { argv } = await withWholePath(host, facts, { argv: [name, 'x'], cwd: 'C:\\repo' }, signal);
    expect(argv).toEqual([path, 'x']);
  });
});

describe('a tool with a launcher for Windows beside its sh script', () => {
  function hermesWith(...files: string[]) {
    const host = windowsWith(...files);
    const config = 'mcp_servers: {plain: {command: mytool}, own: {command: mytool, env: {PATH: "C:/npm"}}}';
    vi.spyOn(host, 'readFile').mockImplementation(async (path) => Buffer.from(path.endsWith('.yaml') ? config : ''));
    return new Hermes({ host, log: () => undefined, appVersion: '', locate: (stop) => findInstall(host, {}, stop) });
  }

  test.for(['plain', 'own'])('counts as installed when the MCP server `%s` is diagnosed', async (name) => {
    const { cause } = await diagnoseMcp(hermesWith('C:\\npm\\mytool.cmd'), name, signal);
    expect(cause).toBe('`mytool` started, and ended without answering.');
  });

  test('is started by that launcher', async () => {
    const hermes = hermesWith('C:\\bin\\signal-cli', 'C:\\bin\\signal-cli.cmd');
    expect((await launchCommand(hermes, 'signal', 'C:\\repo', null, signal)).argv[0]).toBe('C:\\bin\\signal-cli.cmd');
  });
});

describe('a batch file', () => {
  const start = (...args: string[]) => planStart(facts, { argv: ['C:\\R&D\\tool.CMD', ...args] });

  test("is run by the system's cmd.exe, and its arguments stay text", () => {
    const { program, args, options } = start('-p', '', 'a & b', 'x^y', 'say "hi" & calc', '%PATH%', 'C:\\a b\\');
    expect([program, ...args]).toEqual([
      CMD,
      '/d',
      '/v:off',
      '/s',
      '/c',
      String.raw`""C:\R&D\tool.CMD" -p "" "a & b" "x^y" "say ""hi"" & calc" "%PETASOS_PERCENT%PATH%PETASOS_PERCENT%" "C:\a b\\""`,
    ]);
    expect(options).toMatchObject({ windowsVerbatimArguments: true, env: { PETASOS_PERCENT: '%' } });
  });

  test.for([
    ['a line break', 'one\ntwo', 'takes no line break'],
    ['a carriage return', 'one\rtwo', 'takes no line break'],
    ['too much text', 'x'.repeat(8200), 'takes at most 8191 characters'],
  ] as const)('is refused %s', ([, arg, reason]) => {
    expect(() => start(arg)).toThrow(
      `C:\\R&D\\tool.CMD was not run: Windows runs it through cmd.exe, which ${reason}.`,
    );
  });

  test('is a file like any other elsewhere', () => {
    expect(planStart({ ...facts, platform: 'darwin' }, { argv: ['/a/tool.cmd', 'a\nb'] })).toMatchObject({
      program: '/a/tool.cmd',
      args: ['a\nb'],
    });
  });
});

test("a terminal's arguments are quoted for the C runtime", () => {
  expect(windowsLine(['a\\b', '', '"a b"', 'C:\\a b\\', 'a\\"b'])).toBe(
    String.raw`a\b "" "\"a b\"" "C:\a b\\" "a\\\"b"`,
  );
});

describe('a quick command', () => {
  test('reaches cmd.exe as it was written', async () => {
    const host = windowsWith();
    const spawn = vi.spyOn(host, 'spawn').mockRejectedValue(new Error('seen'));
    await expect(runQuickCommand(host, 'type "my notes.txt" & echo %CD%\n', 'C:\\repo', signal)).rejects.toThrow(
      'seen',
    );
    const { program, args, options } = planStart(facts, spawn.mock.calls[0]![0]);
    expect([program, ...args].join(' ')).toBe(
      `${CMD} /d /v:on /s /c ""D:\\Win\\System32\\chcp.com" 65001 >nul & "${CMD}" /d /v:off /s /c "!PETASOS_LINE!""`,
    );
    const env = { PETASOS_LINE: 'type "my notes.txt" & echo %CD%' };
    expect(options).toMatchObject({ windowsVerbatimArguments: true, cwd: 'C:\\repo', env });
  });

  test.for([
    ['of several lines', 'echo a\necho b', 'C:\\repo', 'takes no line break'],
    ['in a share', 'del *.tmp', '\\\\nas\\repo', 'cmd.exe cannot work in \\\\nas\\repo'],
  ] as const)('%s is refused', async ([, command, cwd, reason]) => {
    expect((await failureOf(runQuickCommand(windowsWith(), command, cwd, signal))).cause).toContain(reason);
  });
});
