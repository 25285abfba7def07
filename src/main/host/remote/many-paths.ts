import { deflateSync, inflateSync } from 'node:zlib';
import { z } from 'zod';
import type { PathInfo } from '../host';

// The other end is python/many_paths.py. Lists of paths repeat themselves, so both directions are compressed.

const number = z.number();
const infos = z.object({ now: number, rows: z.array(z.tuple([number, number, number, number, number]).nullable()) });
const names = z.array(z.array(z.string()).nullable());
const starts = z.array(z.string().nullable());

export function encodeKeys(keys: string[]): Buffer {
  return deflateSync(Buffer.from(keys.join('\0'), 'latin1'), { level: 1 });
}

export function decodeInfos(body: Buffer): (PathInfo | null)[] {
  const { now, rows } = infos.parse(decode(body));
  return rows.map((row) => {
    if (!row) return null;
    const [mode, size, inode, modifiedMs, changedMs] = row;
    return { mode, size, inode, modifiedMs, changedMs, ageMs: now - changedMs };
  });
}

export function decodeNames(body: Buffer): (string[] | null)[] {
  return names.parse(decode(body));
}

export function decodeStarts(body: Buffer): (string | null)[] {
  return starts.parse(decode(body));
}

function decode(body: Buffer): unknown {
  return JSON.parse(inflateSync(body).toString());
}
