import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import ssh2, { type ParsedKey, type SigningRequestOptions } from 'ssh2';
import type { Connection } from '../connection';
import type { SshTarget } from './config';
import { passphraseId } from './secret-ids';

const PASSPHRASE_TRIES = 3;

const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';

/** A key to offer. It is asked to sign only once the server has said that it would take it. */
export interface Identity {
  publicKey: ParsedKey;
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer>;
}

export function agentSocket(target: SshTarget): string | undefined {
  const { env, platform } = target.local;
  const named = target.get('identityagent') ?? 'SSH_AUTH_SOCK';
  if (named === 'none') return undefined;
  if (named === 'SSH_AUTH_SOCK') return env.SSH_AUTH_SOCK || (platform === 'win32' ? WINDOWS_AGENT : undefined);
  return /^\$\w+$/.test(named) ? env[named.slice(1)] : target.path(named);
}

/** In OpenSSH's order: the agent's keys that the config names, its other keys, then files. `unusable` gets the rest. */
export async function* identities(
  target: SshTarget,
  connection: Connection,
  unusable: string[],
): AsyncGenerator<Identity> {
  const files = await Promise.all(target.all('identityfile').map((file) => readKeyFile(target.path(file))));
  for (const { path } of files) if (existsSync(`${path}-cert.pub`)) unusable.push(`the certificate ${path}-cert.pub`);

  const held = await agentIdentities(target, connection);
  const isNamed = ({ publicKey }: Identity): boolean => files.some((file) => same(file.publicKey, publicKey));
  yield* held.filter(isNamed);
  if (!target.on('identitiesonly')) yield* held.filter((identity) => !isNamed(identity));

  for (const { path, text, publicKey, privateKey } of files) {
    if (text === null || held.some((identity) => same(publicKey, identity.publicKey))) continue;
    if (privateKey) {
      yield { publicKey: privateKey, sign: async (data, { hash }) => sign(privateKey, data, hash) };
    } else if (!isLocked(text) || (!publicKey && existsSync(`${path}.pub`))) {
      unusable.push(`the key ${path}`);
    } else if (publicKey) {
      yield { publicKey, sign: async (data, { hash }) => sign(await unlock(path, text, connection), data, hash) };
    } else {
      const key = await unlock(path, text, connection);
      if (key) yield { publicKey: key, sign: async (data, { hash }) => sign(key, data, hash) };
    }
  }
}

interface KeyFile {
  path: string;
  text: string | null;
  publicKey: ParsedKey | null;
  privateKey: ParsedKey | null;
}

/** Most of the default files do not exist. A file may also be just the public half of a key in the agent. */
async function readKeyFile(path: string): Promise<KeyFile> {
  const [text = null, publicText = null] = await Promise.all(
    [path, `${path}.pub`].map((file) => readFile(file, 'utf8').catch(() => null)),
  );
  const key = parse(text);
  return { path, text, publicKey: key ?? parse(publicText), privateKey: key?.isPrivateKey() ? key : null };
}

function parse(text: string | null, passphrase?: string): ParsedKey | null {
  const key = text === null ? null : ssh2.utils.parseKey(text, passphrase);
  return key instanceof Error ? null : key;
}

function isLocked(text: string): boolean {
  const key = ssh2.utils.parseKey(text);
  return key instanceof Error && /passphrase/i.test(key.message);
}

function same(a: ParsedKey | null, b: ParsedKey): boolean {
  return a?.getPublicSSH().equals(b.getPublicSSH()) ?? false;
}

function sign(key: ParsedKey | null, data: Buffer, hash: string | undefined): Buffer {
  const signature: Buffer | Error = key?.sign(data, hash) ?? new Error('The key stayed locked.');
  if (signature instanceof Error) throw signature;
  return signature;
}

async function unlock(path: string, text: string, connection: Connection): Promise<ParsedKey | null> {
  for (let tries = 0; tries < PASSPHRASE_TRIES; tries++) {
    const passphrase = await connection.ask({
      type: 'secret',
      id: passphraseId(path),
      prompt: `Passphrase for ${path}`,
      echo: false,
      again: tries > 0,
      storable: true,
    });
    if (passphrase === null) return null;
    const key = parse(text, passphrase);
    if (key) return key;
  }
  return null;
}

async function agentIdentities(target: SshTarget, connection: Connection): Promise<Identity[]> {
  const socket = agentSocket(target);
  if (!socket) return [];
  const agent = new ssh2.OpenSSHAgent(socket);
  const keys = await new Promise<ParsedKey[]>((resolve) => {
    agent.getIdentities((error, found = []) => {
      if (error) connection.options.log('app', `The SSH agent at ${socket} did not answer: ${error.message}`);
      resolve(found.filter((key) => 'getPublicSSH' in key));
    });
  });
  return keys.map((publicKey) => ({
    publicKey,
    sign: (data, options) =>
      new Promise((resolve, reject) => {
        connection.step('Signing with the SSH agent', connection.limits.approvalMs);
        agent.sign(publicKey, data, options, (error, signature) => (signature ? resolve(signature) : reject(error)));
      }),
  }));
}
