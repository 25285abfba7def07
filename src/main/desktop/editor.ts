import { once } from 'node:events';
import type { Host, HostFacts } from '#main/host/host';
import { startDetached } from '#main/host/local/start';
import { pathsOf } from '#main/host/paths';
import { firstExecutable, placesOnPath, variableOf } from '#main/host/programs';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';

interface Editor {
  command: string;
  /** Its program under macOS's Applications, and under Windows's folders of programs. */
  mac?: string;
  windows?: string;
  argsFor: (path: string, line: number) => string[];
  /** Files that it would open as a project, whose settings can run commands. */
  projects?: RegExp;
}

function likeCode(command: string, mac: string, windows: string): Editor {
  return {
    command,
    mac: `${mac}.app/Contents/Resources/app/bin/${command}`,
    windows,
    argsFor: (path, line) => ['--goto', `${path}:${line}`],
    projects: /\.code-workspace$/i,
  };
}

const withColon: Editor['argsFor'] = (path, line) => [`${path}:${line}`];
const withPlus: Editor['argsFor'] = (path, line) => [`+${line}`, path];
const withFlag: Editor['argsFor'] = (path, line) => ['--line', String(line), path];

/** Editors with a window of their own, in order of preference. */
const EDITORS: Editor[] = [
  likeCode('code', 'Visual Studio Code', 'Microsoft VS Code\\Code.exe'),
  likeCode('cursor', 'Cursor', 'cursor\\Cursor.exe'),
  likeCode('windsurf', 'Windsurf', 'Windsurf\\Windsurf.exe'),
  likeCode('codium', 'VSCodium', 'VSCodium\\VSCodium.exe'),
  { command: 'zeditor', argsFor: withColon },
  { command: 'zed', mac: 'Zed.app/Contents/MacOS/cli', windows: 'Zed\\Zed.exe', argsFor: withColon },
  {
    command: 'subl',
    mac: 'Sublime Text.app/Contents/SharedSupport/bin/subl',
    windows: 'Sublime Text\\subl.exe',
    argsFor: withColon,
    projects: /\.sublime-(?:project|workspace)$/i,
  },
  { command: 'notepad++', windows: 'Notepad++\\notepad++.exe', argsFor: (path, line) => [`-n${line}`, path] },
  ...['bbedit', 'gnome-text-editor', 'gedit', 'xed', 'pluma'].map((command) => ({ command, argsFor: withPlus })),
  ...['kate', 'kwrite', 'mousepad'].map((command) => ({ command, argsFor: withFlag })),
];

function placesOf(facts: HostFacts, { command, mac, windows }: Editor): string[] {
  const { platform, home } = facts;
  if (platform === 'win32') {
    // What is on the PATH there is a script for cmd.exe, which would read a file's name as commands.
    const own = variableOf(facts, 'LOCALAPPDATA');
    const folders = [own && `${own}\\Programs`, variableOf(facts, 'ProgramFiles')];
    return folders.flatMap((folder) => (folder && windows ? `${folder}\\${windows}` : []));
  }
  // These two names also belong to Xcode's launcher and to the daemon of ZFS.
  if (platform === 'darwin' && command === 'xed') return [];
  const onPath = placesOnPath(facts, command).filter((place) => !place.endsWith('/sbin/zed'));
  return platform === 'darwin' && mac ? [...onPath, `/Applications/${mac}`, `${home}/Applications/${mac}`] : onPath;
}

/** Each program that could edit the file, with its arguments, best first. The one in `VISUAL` or `EDITOR` leads. */
export function editorCommands(facts: HostFacts, path: string, line = 1): [program: string, ...args: string[]][] {
  const chosen = [facts.env.VISUAL, facts.env.EDITOR].join(' ').split(/[\s"'/\\.]/);
  const isChosen = ({ command }: Editor): number => Number(chosen.includes(command));
  const commands = EDITORS.filter(({ projects }) => !projects?.test(path))
    .toSorted((a, b) => isChosen(b) - isChosen(a))
    .flatMap((editor) =>
      placesOf(facts, editor).map((at): [string, ...string[]] => [at, ...editor.argsFor(path, line)]),
    );
  if (facts.platform === 'darwin') commands.push(['/usr/bin/open', '-t', path]);
  if (facts.platform === 'win32')
    commands.push([`${variableOf(facts, 'SystemRoot') ?? 'C:\\Windows'}\\notepad.exe`, path]);
  return commands;
}

/** What a Linux desktop opens plain text with, whatever this file's own type is. */
async function desktopEditor(host: Host, path: string, signal: AbortSignal): Promise<string[] | undefined> {
  const facts = await host.facts(signal);
  const [asker, launcher] = await Promise.all(
    ['xdg-mime', 'gtk-launch'].map((name) => firstExecutable(host, placesOnPath(facts, name), signal)),
  );
  if (!asker || !launcher) return undefined;
  const entry = (await run(host, { argv: [asker, 'query', 'default', 'text/plain'] }, signal)).stdout.trim();
  // A browser can be the only program that claims plain text, and it would run a page's scripts.
  const browser = (await run(host, { argv: [asker, 'query', 'default', 'text/html'] }, signal)).stdout.trim();
  return entry && entry !== browser ? [launcher, entry, path] : undefined;
}

/**
 * Hands a file on this computer to a text editor. It never goes to the system's opener, which picks a program by the
 * file's type, and would run a script, a shortcut or a page that a model wrote.
 */
export async function openInEditor(
  host: Host,
  path: string,
  line: number | undefined,
  signal: AbortSignal,
): Promise<void> {
  const facts = await host.facts(signal);
  const commands = editorCommands(facts, path, line);
  const found = await firstExecutable(
    host,
    commands.map(([program]) => program),
    signal,
  );
  const argv = commands.find(([program]) => program === found) ?? (await desktopEditor(host, path, signal));
  if (!argv) {
    throw new FailureError({
      kind: 'not-found',
      cause: 'No text editor for this file was found.',
      remedy: 'Install one such as VS Code, Zed, Kate or gedit, or use Show in folder.',
    });
  }
  // Not through the host, which ends its programs when the window closes. An editor's terminals should get the user's
  // environment as it is, so it starts in its own folder, and not in the home folder, which can be a chat's.
  const cwd = pathsOf(facts).dirname(argv[0] ?? '');
  await once(startDetached(facts, { argv, cwd, usersOwn: true }), 'spawn');
}
