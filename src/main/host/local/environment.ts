import { posix, win32 } from 'node:path';
import type { Platform } from '#shared/platform';
import { thisPlatform } from '../this-platform';

export type Environment = Record<string, string>;

/** Set by us, Electron, Chromium, an AppImage or `npm start` for this process, and meaningless or harmful to others. */
const OURS =
  /^(ELECTRON_|npm_|CHROME_DESKTOP$|NODE_OPTIONS$|SQLITE_USE_URI$|INIT_CWD$|APPDIR$|APPIMAGE$|ARGV0$|OWD$|ORIGINAL_XDG_CURRENT_DESKTOP$)/;

/** Describe the probe's shell and not the user's. */
const SHELL_STATE = /^(_|PWD|OLDPWD|SHLVL|PETASOS_PROBE)$/;

/** launchd and most Linux desktops set these to an agent of their own, which an rc file then replaces. */
const SSH_AGENT = /^SSH_(AUTH_SOCK|AGENT_PID)$/;

/** A desktop session has no TERM, or that of the console which it began on. */
const NO_TERMINAL = /^(|dumb|linux|unknown)$/;

/** All that a launch from the dock has. */
const SYSTEM_FOLDERS = new Set([
  '/usr/local/sbin',
  '/usr/local/bin',
  '/usr/sbin',
  '/usr/bin',
  '/sbin',
  '/bin',
  '/usr/games',
  '/usr/local/games',
  '/snap/bin',
]);

/** The environment that the user launched us with. */
export function userEnvironment(launch: NodeJS.ProcessEnv, platform: Platform = thisPlatform): Environment {
  const { delimiter } = platform === 'win32' ? win32 : posix;
  const env: Environment = {};
  for (const [name, value] of Object.entries(launch)) {
    if (value !== undefined && !OURS.test(name)) env[name.toUpperCase() === 'PATH' ? 'PATH' : name] = value;
  }
  if (launch.ORIGINAL_XDG_CURRENT_DESKTOP) env.XDG_CURRENT_DESKTOP = launch.ORIGINAL_XDG_CURRENT_DESKTOP;

  const { APPDIR: bundle, npm_lifecycle_event: npmScript } = launch;
  const isOurs = (folder: string): boolean =>
    (bundle !== undefined && folder.startsWith(bundle)) ||
    (npmScript !== undefined && /node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder));
  for (const name of ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']) {
    const kept = foldersIn(env[name], delimiter).filter((folder) => !isOurs(folder));
    if (kept.length > 0) env[name] = kept.join(delimiter);
    else delete env[name];
  }
  return env;
}

/**
 * What was set at launch wins, except that the login shell's PATH goes ahead of the system's default folders, and its
 * SSH agent ahead of the dock's. A terminal's agent stays: it has the keys that were added there.
 */
export function withLoginShell(launch: Environment, shell: Environment): Environment {
  const added = Object.entries(shell).filter(([name]) => !SHELL_STATE.test(name));
  const launchPath = foldersIn(launch.PATH);
  const path = new Set([
    ...launchPath.filter((folder) => !SYSTEM_FOLDERS.has(folder)),
    ...foldersIn(shell.PATH),
    ...launchPath,
  ]);
  const agent = NO_TERMINAL.test(launch.TERM ?? '') ? added.filter(([name]) => SSH_AGENT.test(name)) : [];
  return {
    ...Object.fromEntries(added),
    ...launch,
    ...Object.fromEntries(agent),
    PATH: [...path].join(posix.delimiter),
  };
}

export function without(env: Environment, names: string[] = []): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

function foldersIn(list = '', delimiter: string = posix.delimiter): string[] {
  return list.split(delimiter).filter((folder) => folder !== '');
}
