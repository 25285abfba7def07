import { delimiter } from 'node:path';

export type Environment = Record<string, string>;

/** Set by us, Electron, Chromium, an AppImage or `npm start` for this process, and meaningless or harmful to others. */
const OURS =
  /^(ELECTRON_|npm_|CHROME_DESKTOP$|NODE_OPTIONS$|SQLITE_USE_URI$|INIT_CWD$|APPDIR$|APPIMAGE$|ARGV0$|OWD$|ORIGINAL_XDG_CURRENT_DESKTOP$)/;

/** Describe the probe's shell and not the user's. */
const SHELL_STATE = /^(_|PWD|OLDPWD|SHLVL|PETASOS_PROBE)$/;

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
export function userEnvironment(launch: NodeJS.ProcessEnv): Environment {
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
    const kept = foldersIn(env[name]).filter((folder) => !isOurs(folder));
    if (kept.length > 0) env[name] = kept.join(delimiter);
    else delete env[name];
  }
  return env;
}

/** What was set at launch wins, except that the login shell's PATH goes ahead of the system's default folders. */
export function withLoginShell(launch: Environment, shell: Environment): Environment {
  const added = Object.entries(shell).filter(([name]) => !SHELL_STATE.test(name));
  const launchPath = foldersIn(launch.PATH);
  const path = new Set([
    ...launchPath.filter((folder) => !SYSTEM_FOLDERS.has(folder)),
    ...foldersIn(shell.PATH),
    ...launchPath,
  ]);
  return { ...Object.fromEntries(added), ...launch, PATH: [...path].join(delimiter) };
}

export function without(env: Environment, names: string[] = []): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

function foldersIn(list = ''): string[] {
  return list.split(delimiter).filter((folder) => folder !== '');
}
