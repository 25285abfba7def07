import { existsSync } from 'node:fs';
import { fail, isRoot, onPath, output, run } from './programs.mjs';

const hasLibrary = (name) => () => output(['/sbin/ldconfig', '-p'])?.includes(name) ?? true;
const hasProgram = (name) => () => onPath(name);

/** Each is a Debian package and a way to tell, on any Linux, that what it provides is there. */
export const TO_RUN = {
  'libgtk-3-0': hasLibrary('libgtk-3.so'),
  libnss3: hasLibrary('libnss3.so'),
  libasound2: hasLibrary('libasound.so'),
  libgbm1: hasLibrary('libgbm.so'),
};

export const TO_TEST = {
  xvfb: hasProgram('Xvfb'),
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

export function ensurePackages(packages) {
  if (process.platform !== 'linux') return;
  const missing = Object.keys(packages).filter((name) => !packages[name]());
  if (missing.length === 0) return;
  if (!isRoot || !existsSync('/etc/debian_version')) {
    fail(`system packages are missing. On Debian, install them with:\n  sudo apt-get install ${missing.join(' ')}`);
  }
  console.error(`petasos: installing ${missing.join(', ')}`);
  run(['apt-get', 'update', '-qq']);
  run(['apt-get', 'install', '-qq', '--yes', '--no-install-recommends', ...missing], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}
