// @ts-check
// On Linux, Chromium's sandbox needs either user namespaces or a helper that is setuid root.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AS_AN_APP, fail, isRoot, output, quoted, root, say } from './programs.mjs';

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

/** Ends a probe that hangs, after which the app is simply tried. */
const PROBE_LIMIT_MS = 30_000;

/**
 * Whether Chromium would abort for want of its sandbox, for a user other than root.
 * @param {string} electron
 */
export function lacksSandbox(electron) {
  if (output(['unshare', '--user', '--map-root-user', 'true']) !== null) return false;
  // That was only the quick way to a yes: the helper may be set up, or AppArmor may make an exception for Electron.
  const env = { ...process.env, ...AS_AN_APP };
  const { status, stderr } = spawnSync(electron, ['--version'], {
    cwd: root,
    env,
    encoding: 'utf8',
    timeout: PROBE_LIMIT_MS,
  });
  return status !== 0 && /FATAL.*(sandbox|zygote_host)/i.test(stderr ?? '');
}

/**
 * @param {string} electron Its real path.
 * @param {{ byAppArmor: boolean }} denial
 */
export function sandboxRemedy(electron, { byAppArmor }) {
  const helper = quoted(join(dirname(electron), 'chrome-sandbox'));
  const profile = `abi <abi/4.0>, profile petasos-npm "${electron.replaceAll(/["\\*?[\]{}^]/g, '\\$&')}" flags=(unconfined) { userns, }`;
  const file = '/etc/apparmor.d/petasos-npm';
  return [
    `Chromium's sandbox cannot start: ${byAppArmor ? 'AppArmor' : 'this system'} denies it user namespaces, and its helper does not run as root.`,
    // Chromium cuts the helper's path at its spaces.
    ...(/\s/.test(electron)
      ? [
          `The helper cannot start from a path with a space. Move Petasos so that this has none, and start it again:\n  ${helper}`,
        ]
      : [
          'Run this once, and again after each update. It has no effect on a disk that is mounted nosuid:',
          `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`,
        ]),
    ...(byAppArmor
      ? [
          'Or have AppArmor allow them to this one program, which outlasts updates:',
          `  printf '%s\\n' ${quoted(profile)} | sudo tee ${file} && sudo apparmor_parser -r ${file}`,
        ]
      : []),
    'The flag --no-sandbox starts Petasos without that protection.',
  ].join('\n');
}

/**
 * The flags that Electron needs besides these. Where its sandbox cannot start, this ends the script with the remedy.
 * @param {string} electron
 * @param {string[]} args
 * @param {{ platform: NodeJS.Platform, isRoot: boolean }} system
 */
export function sandboxFlags(electron, args, system = { platform: process.platform, isRoot }) {
  if (system.platform !== 'linux' || args.includes('--no-sandbox')) return [];
  if (system.isRoot) {
    say("Chromium's sandbox is off, because it refuses to run as root. Start Petasos as another user to have it on.");
    return ['--no-sandbox'];
  }
  if (!lacksSandbox(electron)) return [];
  const byAppArmor = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  return fail(sandboxRemedy(realpathSync(electron), { byAppArmor }));
}
