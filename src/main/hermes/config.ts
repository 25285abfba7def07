import pLimit, { type LimitFunction } from 'p-limit';
import { FailureError, messageOf } from '#shared/failure';
import type { Hermes } from './hermes';
import { asObject, type JsonObject } from './json-text';
import { readUserFile, unreadable } from './user-file';
import type { YamlValue } from './yaml/edit';

export interface Config {
  path: string;
  /** Exactly the file, with its byte order mark and line ends. A missing file is an empty one. */
  text: string;
  values: JsonObject;
}

/** Null removes the entry. */
export type ConfigEdit = [keys: string[], value: YamlValue | null];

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
  const text = await readUserFile(hermes.host, path, signal);
  return { path, text, values: (await parseYaml(text, path)).values };
}

/**
 * Sets all of these values or none, in place, and keeps the old file as a backup. `hermes config set` is not used,
 * because it prints the whole file again without its comments. Values that depend on the old ones are given by a
 * function, which sees the file as earlier saves have left it.
 */
export function setInConfig(
  hermes: Hermes,
  entries: ConfigEdit[] | ((current: Config) => ConfigEdit[]),
  signal: AbortSignal,
): Promise<void> {
  const queue = saveQueues.get(hermes) ?? pLimit(1);
  saveQueues.set(hermes, queue);
  return queue(async () => {
    const config = await readConfig(hermes, signal);
    const { path, text } = config;
    await checkNotManaged(hermes, path, signal);
    const edited = await editedConfig(config, Array.isArray(entries) ? entries : entries(config));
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
