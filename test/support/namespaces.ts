// Words to put before a command. Each makes a user namespace of its own, so nothing changes for the rest of the machine.
import { spawnSync } from 'node:child_process';

/** Where this is so, as on Ubuntu 24.04, none of the rest works. */
export const namespacesAreDenied = spawnSync('unshare', ['--map-root-user', 'true']).status !== 0;

export const AS_ROOT = ['unshare', '--map-root-user'];

/** It owns the files that the caller owns, and has no powers. */
export const AS_A_USER = ['unshare', '--map-user=1000', '--map-group=1000'];

/** Its own namespace is the last that may be made, which leaves Chromium's sandbox none, as on Ubuntu 24.04. */
export const AS_A_USER_DENIED_NAMESPACES = [
  ...AS_ROOT,
  'sh',
  '-c',
  'echo 1 > /proc/sys/user/max_user_namespaces && exec "$@"',
  'sh',
  ...AS_A_USER,
];
