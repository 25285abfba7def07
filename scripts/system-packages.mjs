// @ts-check
import { existsSync, readFileSync } from 'node:fs';
import { fail, isRoot, onPath, output, quoted, run, say } from './programs.mjs';

/** @typedef {Record<string, () => boolean>} Packages Debian's names, and how to tell on any Linux that each is there. */

/** @param {string} name */
const hasLibrary = (name) => () => output(['/sbin/ldconfig', '-p'])?.includes(name) ?? true;
/** @param {string} name */
const hasProgram = (name) => () => onPath(name);

/** @type {Packages} */
export const TO_RUN = {
  'libgtk-3-0': hasLibrary('libgtk-3.so'),
  libnss3: hasLibrary('libnss3.so'),
  libasound2: hasLibrary('libasound.so'),
  libgbm1: hasLibrary('libgbm.so'),
};

/** @type {Packages} */
export const TO_COMPILE = {
  python3: () => Boolean(process.env.PYTHON) || onPath('python3') || onPath('python'),
  make: hasProgram('make'),
  'g++': () => Boolean(process.env.CXX) || onPath('g++'),
};

/** @type {Packages} */
export const TO_TEST = {
  xvfb: hasProgram('Xvfb'),
  xdotool: hasProgram('xdotool'),
  'x11-xkb-utils': hasProgram('setxkbmap'),
  'openssh-server': hasProgram('sshd'),
  'openssh-client': hasProgram('ssh'),
  python3: () => existsSync('/usr/bin/python3'),
  'python3-yaml': () => output(['/usr/bin/python3', '-c', 'import yaml']) !== null,
  procps: hasProgram('ps'),
  git: hasProgram('git'),
  fish: hasProgram('fish'),
  zsh: hasProgram('zsh'),
  tcsh: hasProgram('tcsh'),
  'fonts-dejavu-core': () => existsSync('/usr/share/fonts/truetype/dejavu') || !existsSync('/etc/debian_version'),
};

/** @type {Record<string, { command: string[], names: Record<string, string> }>} By the ids of os-release. */
const FAMILIES = {
  debian: {
    // `satisfy` takes alternatives. Ubuntu 24.04 and Debian 13 renamed these two for their 64-bit time.
    command: ['apt-get', 'satisfy'],
    names: { 'libgtk-3-0': 'libgtk-3-0t64 | libgtk-3-0', libasound2: 'libasound2t64 | libasound2' },
  },
  fedora: {
    command: ['dnf', 'install'],
    names: {
      'libgtk-3-0': 'gtk3',
      libnss3: 'nss',
      libasound2: 'alsa-lib',
      libgbm1: 'mesa-libgbm',
      'g++': 'gcc-c++',
      xvfb: 'xorg-x11-server-Xvfb',
      'x11-xkb-utils': 'setxkbmap',
      'openssh-client': 'openssh-clients',
      'python3-yaml': 'python3-pyyaml',
      procps: 'procps-ng',
    },
  },
  arch: {
    command: ['pacman', '-S', '--needed'],
    names: {
      'libgtk-3-0': 'gtk3',
      libnss3: 'nss',
      libasound2: 'alsa-lib',
      libgbm1: 'mesa',
      python3: 'python',
      'g++': 'gcc',
      xvfb: 'xorg-server-xvfb',
      'x11-xkb-utils': 'xorg-setxkbmap',
      'openssh-server': 'openssh',
      'openssh-client': 'openssh',
      'python3-yaml': 'python-yaml',
      procps: 'procps-ng',
    },
  },
};

const thisRelease = () => (existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '');

/**
 * @param {string[]} packages
 * @param {string} osRelease
 */
function installCommand(packages, osRelease) {
  const ids = [...osRelease.matchAll(/^ID(?:_LIKE)?=(.*)/gm)].flatMap(([, value]) => value?.match(/[\w-]+/g) ?? []);
  const family = ids.map((id) => FAMILIES[id === 'ubuntu' ? 'debian' : id]).find(Boolean);
  return family && [...family.command, ...new Set(packages.map((name) => family.names[name] ?? name))];
}

/**
 * @param {string[]} packages
 * @param {string} osRelease The text of /etc/os-release.
 */
export function howToInstall(packages, osRelease = thisRelease()) {
  const command = installCommand(packages, osRelease);
  return command
    ? `Run:\n  sudo ${command.map(quoted).join(' ')}`
    : `Install what your system has in place of Debian's ${packages.join(', ')}.`;
}

/** @param {Packages} packages */
export function missingOf(packages) {
  return Object.entries(packages).flatMap(([name, isThere]) => (isThere() ? [] : [name]));
}

/**
 * @param {Packages} packages
 * @param {NodeJS.Platform} platform
 */
export function ensurePackages(packages, platform = process.platform) {
  const missing = platform === 'linux' ? missingOf(packages) : [];
  if (missing.length === 0) return;
  const command = installCommand(missing, thisRelease());
  if (!isRoot || command?.[0] !== 'apt-get') fail(`system packages are missing. ${howToInstall(missing)}`);
  say(`installing ${missing.join(', ')}`);
  run(['apt-get', 'update', '-qq']);
  run([...command, '-qq', '--yes', '--no-install-recommends'], { DEBIAN_FRONTEND: 'noninteractive' });
}
