import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HostFacts } from '../host';
import { systemProgram, variableOf } from '../programs';
import type { Environment } from './environment';
import { outputOf } from './start';

const KEYS = ['HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment', 'HKCU\\Environment'];

/** `"NAME"="text"`, or `"NAME"=hex(2):` with the UTF-16 bytes of a text in which `%OTHER%` is to be expanded. */
const VALUE = /^"([^"]+)"=(?:"((?:[^"\\]|\\.)*)"|hex\(2\):([\da-f,]*))/gim;

/** The machine's and the user's variables as they are now. An installer changes these, and not a running app's. */
export async function exportVariables(facts: HostFacts): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'petasos-'));
  try {
    const exported: string[] = [];
    for (const key of KEYS) {
      // `reg query` prints in the console's code page, which garbles a name such as José.
      const file = join(folder, `${exported.length}.reg`);
      await outputOf(facts, [systemProgram(facts, 'reg.exe'), 'export', key, file, '/y']);
      exported.push(await readFile(file, 'utf16le'));
    }
    return exported;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** What was set at launch wins, and the PATH gains the folders that it lacks. */
export function withExported(launch: HostFacts, exported: string[]): Environment {
  const env = { ...launch.env };
  const expand = (text: string): string =>
    text.replace(/%([^%;]+)%/g, (all, name: string) => variableOf({ ...launch, env }, name) ?? all);
  const paths = [env.PATH ?? ''];
  for (const [name, value] of exported.flatMap(valuesIn)) {
    if (name.toUpperCase() === 'PATH') paths.push(value);
    else if (variableOf(launch, name) === undefined) env[name] = expand(value);
  }
  const folders = paths.flatMap((path) => expand(path).split(';')).filter((folder) => folder !== '');
  return { ...env, PATH: [...new Set(folders)].join(';') };
}

function valuesIn(exported: string): [name: string, value: string][] {
  return [...exported.replace(/,\\\r?\n\s*/g, ',').matchAll(VALUE)].map(([, name = '', text, bytes = '']) => [
    name,
    text?.replace(/\\(.)/g, '$1') ??
      Buffer.from(bytes.replaceAll(',', ''), 'hex').toString('utf16le').replace('\0', ''),
  ]);
}
