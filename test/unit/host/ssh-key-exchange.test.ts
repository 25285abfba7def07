import crypto from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { allowedAlgorithms } from '#main/host/remote/ssh/algorithms';
import { SshTarget } from '#main/host/remote/ssh/config';
import { mockServer } from './mock-server';
import { signal, testHost } from './rig';

const ML_KEM = 'mlkem768x25519-sha256';

function hasMlKem() {
  try {
    crypto.encapsulate(crypto.generateKeyPairSync('ml-kem-768').publicKey);
    return true;
  } catch {
    return false;
  }
}

async function exchangeWith(listed: string) {
  const { route, config, exchanges } = await mockServer((context) => context.accept());
  await appendFile(config, `KexAlgorithms ${listed}\n`);
  await (await testHost(route)).host.facts(signal);
  return exchanges;
}

test('ML-KEM is used exactly where the runtime has it and the config allows a post-quantum exchange', async () => {
  expect(await exchangeWith('sntrup761x25519-sha512@openssh.com,curve25519-sha256')).toEqual([
    hasMlKem() ? ML_KEM : 'curve25519-sha256',
  ]);
  expect(await exchangeWith('ecdh-sha2-nistp384')).toEqual(['ecdh-sha2-nistp384']);
});

test('a config with no post-quantum exchange gets a closed list, to which no runtime adds ML-KEM', () => {
  const offer = (listed: string) =>
    allowedAlgorithms(new SshTarget(`kexalgorithms ${listed}`, { platform: 'linux', home: '/', env: {} })).kex;
  expect(offer('curve25519-sha256,diffie-hellman-group1-sha1')).toEqual(['curve25519-sha256']);
  expect(offer(`${ML_KEM},curve25519-sha256`)).toMatchObject({ remove: expect.not.arrayContaining([ML_KEM]) });
});
