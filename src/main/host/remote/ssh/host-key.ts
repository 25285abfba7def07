import { createHash } from 'node:crypto';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { FailureError, messageOf } from '#shared/failure';
import type { Connection } from '../connection';
import { USE_SYSTEM_SSH } from '../link-failures';
import type { SshTarget } from './config';
import { addKnownKey, findKnownKeys, keyType, type KnownKey } from './known-hosts';
import { isNullDevice } from './local-path';

const ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
  'ssh-rsa',
];

export interface HostKeyCheck {
  /** Types that known_hosts has for this host come first, so that the server shows a key that we can check. */
  algorithms: ServerHostKeyAlgorithm[];
  verify(key: Buffer): Promise<void>;
}

export async function prepareHostKeyCheck(target: SshTarget, connection: Connection): Promise<HostKeyCheck> {
  const usualName = target.port === 22 ? target.host : `[${target.host}]:${target.port}`;
  const name = (target.get('hostkeyalias') ?? usualName).toLowerCase();
  const files = [...target.files('userknownhostsfile'), ...target.files('globalknownhostsfile')];
  const known = await findKnownKeys(
    files.filter((file) => !isNullDevice(file)),
    name,
  );

  const allowed = target.get('hostkeyalgorithms')?.split(',') ?? ALGORITHMS;
  const isKnown = (algorithm: string): number =>
    Number(known.some(({ marker, type }) => !marker && type === algorithm.replace(/^rsa-sha2-\d+$/, 'ssh-rsa')));
  const algorithms = ALGORITHMS.filter((each) => allowed.includes(each)).sort((a, b) => isKnown(b) - isKnown(a));
  if (algorithms.length === 0) {
    throw refusal(`The built-in client has none of the HostKeyAlgorithms set for ${name}.`, USE_SYSTEM_SSH);
  }

  let trusted: Buffer | null = null;
  return {
    algorithms,
    async verify(key) {
      // A long connection exchanges keys again.
      if (trusted?.equals(key)) return;
      if (trusted) throw refusal(`The host key of ${name} changed during the connection.`, 'Ask its administrator.');
      if (!isTrusted(name, key, known)) await meet(name, key, known, target, connection);
      trusted = key;
    },
  };
}

function isTrusted(name: string, key: Buffer, known: KnownKey[]): boolean {
  const revoked = known.find((entry) => entry.marker === 'revoked' && entry.key.equals(key));
  if (revoked) {
    throw refusal(`The host key of ${name} is revoked.`, 'Ask its administrator.', `${revoked.file}:${revoked.line}`);
  }
  const sameType = known.filter(({ marker, type }) => !marker && type === keyType(key));
  if (sameType.some((entry) => entry.key.equals(key))) return true;
  const [old] = sameType;
  if (!old) return false;
  throw refusal(
    `The host key of ${name} has changed, so no credentials were sent.`,
    `Someone may be intercepting the connection. If you know that the key was replaced, run \`ssh-keygen -R "${name}" -f "${old.file}"\`.`,
    `Now: ${fingerprint(key)}\nKnown: ${fingerprint(old.key)} (${old.file}:${old.line})`,
  );
}

async function meet(
  name: string,
  key: Buffer,
  known: KnownKey[],
  target: SshTarget,
  connection: Connection,
): Promise<void> {
  const byAuthority = known.some(({ marker }) => marker === 'cert-authority');
  const policy = target.get('stricthostkeychecking') ?? 'ask';
  if (byAuthority) connection.notice(`The built-in client cannot check ${name} against a @cert-authority.`);
  if (policy === 'true' || policy === 'yes') {
    throw refusal(
      `The host key of ${name} is not known, and StrictHostKeyChecking is on.`,
      byAuthority ? USE_SYSTEM_SSH : 'Add its key to known_hosts.',
      fingerprint(key),
    );
  }
  // `accept-new` is for hosts of which nothing is known.
  if (policy === 'ask' || known.length > 0) {
    const answer = await connection.ask({
      type: 'host-key',
      host: name,
      keyType: keyType(key),
      fingerprint: fingerprint(key),
    });
    if (answer === null) throw refusal(`The host key of ${name} was not accepted.`, 'Reconnect to see it again.');
  }
  const [file] = target.files('userknownhostsfile');
  try {
    if (file && !isNullDevice(file)) await addKnownKey(file, name, key, target.on('hashknownhosts') !== undefined);
  } catch (error) {
    connection.notice(`The host key of ${name} could not be saved: ${messageOf(error)}`);
  }
}

function fingerprint(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

function refusal(cause: string, remedy: string, details?: string): FailureError {
  return new FailureError({ kind: 'host-key', cause, remedy, details });
}
