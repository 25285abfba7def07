// Tells which paths lead off a machine. Merely looking at one connects there: Windows logs in to the host that a UNC
// path names, and an automounter looks up the host in `/net/host`. The rest of the path goes along as a message.
import { posix, win32 } from 'node:path';
import type { Platform } from '#shared/platform';

export type Outside =
  /** `root` is the shortest path that lies on it. */
  | { type: 'share'; machine: string; root: string }
  /** Windows's own namespace, in which a path can name a port, a pipe or a share under yet another name. */
  | { type: 'device' };

/** The target of a link as it is written there, or null for anything else. It does not follow the link. */
export type ReadLink = (path: string) => Promise<string | null>;

const DEVICE = { type: 'device' } as const;

/** `\\?\`, `\\.\` and `\??\`. */
const NAMESPACE = /^\\(?:\\[?.]|\?\?)(?:\\|$)/;
const LOCAL_VOLUME = /^(?:[a-z]:|Volume\{[\da-f-]+\})\\/i;
const DEVICE_NAME = /\\(?:CON|PRN|AUX|NUL|CON(?:IN|OUT)\$|(?:COM|LPT)[\d¹²³])[:. ]*$/i;

/** The folders in which the usual automount maps take any name for a host's. */
const AUTOMOUNT = {
  linux: /^\/(?:net|smb|cifs|afs)\/([^/]+)/,
  darwin: /^(?:\/System\/Volumes\/Data)?\/(?:net|Network\/Servers|afs)\/([^/]+)/i,
};

/** More than any of the systems follows in one path. */
const MAX_LINKS = 64;

/** Where an absolute path lies, by its spelling alone. Null stands for the machine's own files. */
export function outsideOf(platform: Platform, path: string): Outside | null {
  if (platform === 'win32') return outsideOnWindows(path.replaceAll('/', '\\'));
  const [root, machine] = AUTOMOUNT[platform].exec(posix.normalize(path)) ?? [];
  return root && machine ? { type: 'share', machine, root } : null;
}

function outsideOnWindows(path: string): Outside | null {
  if (DEVICE_NAME.test(path)) return DEVICE;
  const isUnc = path.startsWith('\\\\');
  const names = path.split('\\').filter((name) => name !== '');
  if (NAMESPACE.test(path)) {
    // Here `..` can climb out of the drive or the share.
    if (names.includes('..')) return DEVICE;
    if (LOCAL_VOLUME.test(path.slice(4))) return null;
    return names[1]?.toUpperCase() === 'UNC' ? shareNamed(names.slice(2)) : DEVICE;
  }
  return isUnc ? shareNamed(names) : null;
}

/** WebDAV's `host@SSL@443` is on `host`. A name that starts with `;` picks a network driver, and the host comes later. */
function shareNamed([server = '', share = '']: string[]): Outside {
  const [machine = ''] = server.split('@');
  if (/^[;.?]|^$/.test(machine) || /^\.\.?$/.test(share)) return DEVICE;
  return { type: 'share', machine, root: `\\\\${server}\\${share}` };
}

/**
 * Follows an absolute path name by name, as the system would, and gives the first place off the machine that it meets
 * and may not enter. Nothing at or below that place is looked at.
 */
export async function firstOutside(
  platform: Platform,
  path: string,
  readLink: ReadLink,
  mayEnter: (outside: Outside) => Promise<boolean>,
): Promise<Outside | null> {
  const paths = platform === 'win32' ? win32 : posix;
  const barrier = async (place: string): Promise<Outside | null> => {
    const outside = outsideOf(platform, place);
    return outside && !(await mayEnter(outside)) ? outside : null;
  };
  let reached = '';
  let ahead: string[] = [];
  const turnTo = async (target: string): Promise<Outside | null> => {
    // Windows takes `..` out of a path before it looks at any name, and the others after the name before it.
    const whole = platform === 'win32' ? win32.resolve(reached, target) : target;
    const { root } = paths.parse(whole);
    reached = root || reached;
    ahead = [...whole.slice(root.length).split(paths.sep), ...ahead];
    return platform === 'win32' ? ((await barrier(target)) ?? barrier(whole)) : null;
  };

  let barred = await turnTo(path);
  for (let links = 0; !barred && links <= MAX_LINKS;) {
    const name = ahead.shift();
    if (name === undefined) break;
    const next = paths.join(reached, name);
    barred = platform === 'win32' ? null : await barrier(next);
    const target = barred || name === '' ? null : await readLink(next);
    if (target === null) reached = next;
    else [barred, links] = [await turnTo(target), links + 1];
  }
  return barred;
}
