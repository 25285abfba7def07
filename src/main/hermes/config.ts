import { isUtf8 } from 'node:buffer';
import pLimit, { type LimitFunction } from 'p-limit';
import { FailureError, isFailure, messageOf } from '#shared/failure';
import type { Hermes } from './hermes';
import { asObject, type JsonObject } from './json-text';

const MAX_BYTES = 4 * 1024 * 1024;

export interface Config {
  path: string;
  /** Exactly the file, with its byte order mark and line ends. A missing file is an empty one. */
  text: string;
  values: JsonObject;
}

/** Null removes the entry. */
export type ConfigEdit = [keys: string[], value: string | boolean | null];

/** Two saves at once would each start from the old text, and the second would undo the first. */
const saveQueues = new WeakMap<Hermes, LimitFunction>();

export function valueAt(values: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => asObject(value)?.[key], values);
}

/** Reads YAML settings as Hermes does. `path` is for the message. */
export async function parseYaml(text: string, path: string): Promise<{ values: JsonObject }> {
  const { readYaml } = await import('./yaml/read');
  try {
    return readYaml(text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
  } catch (error) {
    throw unreadable(path, messageOf(error));
  }
}

export async function readConfig(hermes: Hermes, signal: AbortSignal): Promise<Config> {
  const path = await hermes.pathInHome('config.yaml', signal);
  const bytes = await hermes.host.readFile(path, MAX_BYTES + 1, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return new Uint8Array();
    throw error;
  });
  if (bytes.length > MAX_BYTES) throw unreadable(path, 'it is larger than 4 MB');
  if (!isUtf8(bytes) || bytes.includes(0)) throw unreadable(path, 'it is not UTF-8 text');
  const text = Buffer.from(bytes).toString();
  return { path, text, values: (await parseYaml(text, path)).values };
}

/**
 * Sets all of these values or none, in place, and keeps the old file as a backup. `hermes config set` is not used,
 * because it prints the whole file again without its comments.
 */
export function setInConfig(hermes: Hermes, entries: ConfigEdit[], signal: AbortSignal): Promise<void> {
  const queue = saveQueues.get(hermes) ?? pLimit(1);
  saveQueues.set(hermes, queue);
  return queue(async () => {
    const { path, text } = await readConfig(hermes, signal);
    await checkNotManaged(hermes, path, signal);
    const edited = await editedConfig({ path, text }, entries);
    if (edited === text) return;
    await hermes.host.writeFile(`${path}.petasos-backup`, Buffer.from(text), signal);
    await hermes.host.writeFile(path, Buffer.from(edited), signal);
  });
}

/** The text that the file would have. Nothing is written. */
export async function editedConfig({ path, text }: Omit<Config, 'values'>, entries: ConfigEdit[]): Promise<string> {
  const { setInYaml } = await import('./yaml/edit');
  return entries.reduce((before, [keys, value]) => {
    try {
      return setInYaml(before, keys, value);
    } catch (error) {
      throw new FailureError({
        kind: 'refused',
        cause: `Petasos did not ${value === null ? 'remove' : 'set'} ${keys.join('.')} in ${path}: ${messageOf(error)}.`,
        remedy: 'The file is as it was. Edit it by hand.',
      });
    }
  }, text);
}

/** Changes whenever config.yaml or .env does. */
export async function configStamp(hermes: Hermes, signal: AbortSignal): Promise<string> {
  const paths = await Promise.all(['config.yaml', '.env'].map((name) => hermes.pathInHome(name, signal)));
  const files = await hermes.host.stat(paths, signal);
  return files.map((file) => `${file?.size}@${file?.modifiedMs}`).join(' ');
}

/** Hermes's NixOS module writes the file itself and leaves this marker, on which Hermes too refuses changes. */
async function checkNotManaged(hermes: Hermes, path: string, signal: AbortSignal): Promise<void> {
  const [marker] = await hermes.host.stat([await hermes.pathInHome('.managed', signal)], signal);
  if (!marker) return;
  throw new FailureError({
    kind: 'refused',
    cause: `${path} is written by the package manager that installed Hermes.`,
    remedy: "Change the setting in that manager's configuration.",
  });
}

function unreadable(path: string, reason: string): FailureError {
  return new FailureError({
    kind: 'invalid',
    cause: `${path} could not be read: ${reason}.`,
    remedy: 'Mend the file by hand. Petasos has not changed it.',
  });
}
