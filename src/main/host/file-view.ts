import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { isFailure } from '#shared/failure';
import type { FileContent, FileView } from '#shared/ipc/files';
import type { GuardedHost } from './guarded-host';
import type { FileInfo, Host } from './host';
import { pathsOf, resolveIn } from './paths';

const IMAGE_TYPES = new Map([
  ['.png', 'png'],
  ['.jpg', 'jpeg'],
  ['.jpeg', 'jpeg'],
  ['.gif', 'gif'],
  ['.webp', 'webp'],
  ['.avif', 'avif'],
  ['.bmp', 'bmp'],
  ['.ico', 'x-icon'],
  ['.svg', 'svg+xml'],
]);

const MEGABYTE = 1024 * 1024;
const MAX_TEXT_BYTES = 8 * MEGABYTE;
const MAX_IMAGE_BYTES = 20 * MEGABYTE;

export function imageType(path: string): string | undefined {
  return IMAGE_TYPES.get(extname(path).toLowerCase());
}

export function isImage(path: string): boolean {
  return imageType(path) !== undefined;
}

function versionOf({ type, size, modifiedMs }: FileInfo): string {
  return `${type} ${size} ${modifiedMs}`;
}

/** Null for each path that names no ordinary file. */
export async function fileVersions(
  host: Host,
  folder: string | null,
  paths: string[],
  signal: AbortSignal,
): Promise<(string | null)[]> {
  const facts = await host.facts(signal);
  const infos = await host.stat(
    paths.map((path) => resolveIn(facts, folder, path)),
    signal,
  );
  return infos.map((info) => (info?.type === 'file' ? versionOf(info) : null));
}

/** What there is to show of an absolute path, or null if its version is still `unless`. */
export async function viewFile(
  host: GuardedHost,
  path: string,
  unless: string | undefined,
  signal: AbortSignal,
): Promise<FileView | null> {
  const [info = null] = await host.stat([path], signal);
  const barrier = info ? null : await host.barrierOf(path, signal);
  const share = barrier?.type === 'share' ? barrier : null;
  const version = info ? versionOf(info) : (share?.root ?? 'missing');
  if (version === unless) return null;
  const folder = pathsOf(await host.facts(signal)).dirname(path);
  const content = info
    ? await contentOf(host, path, info, signal)
    : (share ?? (await confirmMissing(host, path, signal)));
  return { path, folder, size: info?.size ?? 0, version, content };
}

async function contentOf(host: Host, path: string, info: FileInfo, signal: AbortSignal): Promise<FileContent> {
  if (info.type !== 'file') return { type: info.type === 'folder' ? 'folder' : 'special' };
  const image = imageType(path);
  const limit = image ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;
  if (info.size > limit) return { type: 'too-large', limit };
  const bytes = await host.readFile(path, limit, signal);
  const text = bytes.includes(0) ? undefined : new TextDecoder().decode(bytes);
  if (!image) return text === undefined ? { type: 'binary' } : { type: 'text', text, isUtf8: isUtf8(bytes) };
  const url = `data:image/${image};base64,${Buffer.from(bytes).toString('base64')}`;
  return image === 'svg+xml' ? { type: 'image', url, text } : { type: 'image', url };
}

/** `stat` finds nothing in a folder that may not be entered, either. A read fails with the true cause. */
async function confirmMissing(host: Host, path: string, signal: AbortSignal): Promise<FileContent> {
  try {
    await host.readFile(path, 0, signal);
  } catch (error) {
    if (!isFailure(error, 'not-found')) throw error;
  }
  return { type: 'missing' };
}
