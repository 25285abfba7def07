import type { Document } from 'yaml';
import { pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import { FailureError, isFailure } from '#shared/failure';
import type { Hermes } from './hermes';
import { asObject, type JsonObject } from './json-text';

const MAX_BYTES = 4 * 1024 * 1024;

export interface Config {
  path: string;
  text: string;
  document: Document;
  values: JsonObject;
}

export function valueAt(values: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => asObject(value)?.[key], values);
}

/** As Hermes reads it: YAML 1.1, where the last of two equal keys wins. A missing file is an empty one. */
export async function parseYaml(text: string, path: string): Promise<{ document: Document; values: JsonObject }> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { version: '1.1', uniqueKeys: false });
  const problem = text.includes('\0')
    ? 'it is not UTF-8 text'
    : document.errors[0]?.message.split('\n', 1)[0]?.replace(/:$/, '');
  const values = problem ? undefined : asObject(document.toJS() ?? {});
  if (values) return { document, values };
  throw new FailureError({
    kind: 'invalid',
    cause: `${path} could not be read: ${problem ?? 'it is not a list of settings'}.`,
    remedy: 'Mend the file by hand. Petasos has not changed it.',
  });
}

export async function readConfig(hermes: Hermes, signal: AbortSignal): Promise<Config> {
  const path = pathsOf(await hermes.host.facts(signal)).join((await hermes.install()).home, 'config.yaml');
  const text = (await readText(hermes.host, path, signal)) ?? '';
  return { path, text, ...(await parseYaml(text, path)) };
}

/**
 * Checks that the file parses, since Hermes would overwrite one that does not, and keeps a backup. If the change fails
 * or does not give what was wanted, the file is put back.
 */
export async function changeConfig(
  hermes: Hermes,
  change: (config: Config) => Promise<void>,
  isDone: (values: JsonObject) => boolean,
  signal: AbortSignal,
): Promise<void> {
  const { host } = hermes;
  const config = await readConfig(hermes, signal);
  const before = await host.readFile(config.path, MAX_BYTES, signal).catch((error: unknown) => {
    if (isFailure(error, 'not-found')) return new Uint8Array();
    throw error;
  });
  await host.writeFile(`${config.path}.petasos-backup`, before, signal);
  try {
    await change(config);
    if (isDone((await readConfig(hermes, signal)).values)) return;
    throw new FailureError({
      kind: 'refused',
      cause: `The change did not take effect in ${config.path}.`,
      remedy: 'The file is as it was. Edit it by hand.',
    });
  } catch (error) {
    await host.writeFile(config.path, before, signal);
    throw error;
  }
}

/** Edits the file in place, which keeps its comments and line ends, where `hermes config set` would drop them. */
export function setInConfig(
  hermes: Hermes,
  entries: [keys: string[], value: string | boolean][],
  signal: AbortSignal,
): Promise<void> {
  const edit = async ({ document, path, text }: Config): Promise<void> => {
    for (const [keys, value] of entries) {
      // A section that is missing or empty is made here: under YAML 1.1 the library would make it a tagged, ordered map.
      const missing = keys.findIndex((_key, index) => !asObject(valueAt(document.toJS(), ...keys.slice(0, index + 1))));
      const depth = missing + 1 || keys.length;
      const nested = keys.slice(depth).reduceRight<unknown>((inner, key) => ({ [key]: inner }), value);
      document.contents ??= document.createNode({});
      document.setIn(keys.slice(0, depth), depth === keys.length ? value : document.createNode(nested));
    }
    const written = document.toString({ lineWidth: 0 }).replace(/\r?\n/g, text.includes('\r\n') ? '\r\n' : '\n');
    await hermes.host.writeFile(path, new TextEncoder().encode(written), signal);
  };
  return changeConfig(
    hermes,
    edit,
    (values) => entries.every(([keys, value]) => valueAt(values, ...keys) === value),
    signal,
  );
}

/** Changes whenever config.yaml or .env does. */
export async function configStamp(hermes: Hermes, signal: AbortSignal): Promise<string> {
  const [paths, { home }] = [pathsOf(await hermes.host.facts(signal)), await hermes.install()];
  const files = await hermes.host.stat([paths.join(home, 'config.yaml'), paths.join(home, '.env')], signal);
  return files.map((file) => `${file?.size}@${file?.modifiedMs}`).join(' ');
}
