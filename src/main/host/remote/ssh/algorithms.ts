import type { Algorithms, CipherAlgorithm, KexAlgorithm, MacAlgorithm } from 'ssh2';
import type { SshTarget } from './config';

// ssh2's defaults, but for ML-KEM, which only some runtimes have.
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
  const kex = only('kexalgorithms', KEX);
  const classical = KEX.filter((name) => !kex.remove.includes(name));
  // An `ssh` before 9.9 never lists ML-KEM, so any post-quantum exchange in its list allows it.
  const allowsMlKem = /mlkem|sntrup/.test(target.get('kexalgorithms') ?? 'mlkem');
  return {
    // To ssh2, an empty list means its defaults.
    kex: allowsMlKem || classical.length === 0 ? kex : classical,
    cipher: only('ciphers', CIPHERS),
    hmac: only('macs', MACS),
  };
}
