import type { SshTarget } from './config';

// The names under which a login's secrets are asked for and saved. Servers that share an account or a key share them.

export function accountOf({ user, host, port }: SshTarget): string {
  return `${user}@${host}:${port}`;
}

export function passwordId(target: SshTarget): string {
  return `password:${accountOf(target)}`;
}

export function passphraseId(keyPath: string): string {
  return `passphrase:${keyPath}`;
}

/** All that a login to this target could ask for and save. */
export function secretIdsOf(target: SshTarget): string[] {
  return [passwordId(target), ...target.all('identityfile').map((file) => passphraseId(target.path(file)))];
}
