import { createHmac, randomBytes } from 'node:crypto';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { FailureError, isFailure } from '#shared/failure';
import { fileFailure } from '../../failures';
import { matchesList } from './patterns';

export interface KnownKey {
  marker: string | undefined;
  type: string;
  key: Buffer;
  file: string;
  line: number;
}

/** The entries for a name such as `example.org` or `[example.org]:2222`. */
export async function findKnownKeys(files: string[], name: string): Promise<KnownKey[]> {
  const found: KnownKey[] = [];
  for (const file of files) {
    for (const [index, text] of (await readKnownHosts(file)).split('\n').entries()) {
      const [, marker, hosts, type = '', key = ''] = /^\s*(?:@(\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(\S+)/.exec(text) ?? [];
      if (hosts && names(hosts, name))
        found.push({ marker, type, key: Buffer.from(key, 'base64'), file, line: index + 1 });
    }
  }
  return found;
}

export async function addKnownKey(file: string, name: string, key: Buffer, hashed: boolean): Promise<void> {
  const before = await readKnownHosts(file);
  const entry = `${hashed ? hash(name, randomBytes(20)) : name} ${keyType(key)} ${key.toString('base64')}\n`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await appendFile(file, before === '' || before.endsWith('\n') ? entry : `\n${entry}`, { mode: 0o600 });
}

/** A key begins with the length and the name of its type. */
export function keyType(key: Buffer): string {
  return key.toString('latin1', 4, 4 + key.readUInt32BE(0));
}

function names(hosts: string, name: string): boolean {
  if (!hosts.startsWith('|1|')) return matchesList(hosts.toLowerCase().split(','), name);
  return hash(name, Buffer.from(hosts.split('|')[2] ?? '', 'base64')) === hosts;
}

function hash(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

/** A file that cannot be read must not make a changed key look like a new one. */
async function readKnownHosts(file: string): Promise<string> {
  try {
    return await readFile(file, 'utf8');
  } catch (error) {
    const unread = fileFailure(file, error);
    const { failure } = unread;
    if (isFailure(unread, 'not-found')) return '';
    throw new FailureError({ ...failure, kind: 'host-key' });
  }
}
