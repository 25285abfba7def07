import type { Algorithms, CipherAlgorithm, KexAlgorithm, MacAlgorithm } from 'ssh2';
import type { SshTarget } from './config';

// ssh2's defaults, but for its post-quantum exchange, which an older `ssh` never lists and nobody means to forbid.
const KEX: KexAlgorithm[] = [
  'curve25519-sha256',
  'curve25519-sha256@libssh.org',
  'ecdh-sha2-nistp256',
  'ecdh-sha2-nistp384',
  'ecdh-sha2-nistp521',
  'diffie-hellman-group-exchange-sha256',
  'diffie-hellman-group14-sha256',
  'diffie-hellman-group15-sha512',
  'diffie-hellman-group16-sha512',
  'diffie-hellman-group17-sha512',
  'diffie-hellman-group18-sha512',
];

const CIPHERS: CipherAlgorithm[] = [
  'chacha20-poly1305@openssh.com',
  'aes128-gcm@openssh.com',
  'aes256-gcm@openssh.com',
  'aes128-ctr',
  'aes192-ctr',
  'aes256-ctr',
];

const MACS: MacAlgorithm[] = [
  'hmac-sha2-256-etm@openssh.com',
  'hmac-sha2-512-etm@openssh.com',
  'hmac-sha1-etm@openssh.com',
  'hmac-sha2-256',
  'hmac-sha2-512',
  'hmac-sha1',
];

/** Takes from ssh2's offer what the config does not allow. */
export function allowedAlgorithms(target: SshTarget): Algorithms {
  function only<Name extends string>(keyword: string, names: Name[]): Record<'append' | 'prepend' | 'remove', Name[]> {
    const allowed = target.get(keyword)?.split(',') ?? names;
    return { append: [], prepend: [], remove: names.filter((name) => !allowed.includes(name)) };
  }
  return { kex: only('kexalgorithms', KEX), cipher: only('ciphers', CIPHERS), hmac: only('macs', MACS) };
}
