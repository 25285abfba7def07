// Finds skills and bundles on disk, for when Hermes does not list them.
import { z } from 'zod';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { readConfig } from './config';
import type { Hermes } from './hermes';
import { skillCommand } from './skill-messages';

/** Skills lie in folders by category, two deep at most as Hermes ships them. The bound ends a circle of links. */
const MAX_DEPTH = 4;

/** The name stands near the top, and a skill's text can run to 100 KB. */
const HEAD_BYTES = 4096;

const externalFolders = z
  .object({ skills: z.object({ external_dirs: z.union([z.string(), z.array(z.string())]) }) })
  .transform(({ skills }) => [skills.external_dirs].flat().filter((folder) => folder.trim() !== ''))
  .catch([]);

/** What cannot be read counts as not installed. */
export async function isInstalledSkill(hermes: Hermes, command: string, signal: AbortSignal): Promise<boolean> {
  const { host } = hermes;
  const [facts, { home }, config] = await Promise.all([
    host.facts(signal),
    hermes.install(),
    readConfig(hermes, signal).catch(() => null),
  ]);
  const paths = pathsOf(facts);
  const expanded = (folder: string): string =>
    folder
      .trim()
      .replace(/^~(?=$|[\\/])/, () => facts.home)
      .replace(/\$\{?(\w+)\}?/g, (whole, name: string) => facts.env[name] ?? whole);
  const list = (folder: string): ReturnType<Host['list']> => host.list(folder, signal).catch(() => []);
  const isNamedSo = async (file: string, fallback: string): Promise<boolean> =>
    skillCommand(nameIn(await host.readFile(file, HEAD_BYTES, signal).catch(() => undefined)) ?? fallback) === command;

  const hasSkill = async (folder: string, depth: number): Promise<boolean> => {
    const entries = await list(folder);
    if (entries.some(({ name }) => name === 'SKILL.md'))
      return isNamedSo(paths.join(folder, 'SKILL.md'), paths.basename(folder));
    const below = entries.filter(({ name, type }) => type !== 'file' && !name.startsWith('.') && depth < MAX_DEPTH);
    return anyOf(below.map(({ name }) => hasSkill(paths.join(folder, name), depth + 1)));
  };
  const hasBundle = async (folder: string): Promise<boolean> => {
    const files = (await list(folder)).filter(({ name }) => /\.ya?ml$/.test(name));
    return anyOf(files.map(({ name }) => isNamedSo(paths.join(folder, name), name.replace(/\.\w+$/, ''))));
  };

  const roots = ['skills', ...externalFolders.parse(config?.values)].map((root) => paths.resolve(home, expanded(root)));
  // Hermes reads these folders itself at every start.
  for (const root of roots) host.allow(root);
  return anyOf([hasBundle(paths.join(home, 'skill-bundles')), ...roots.map((root) => hasSkill(root, 0))]);
}

/** Hermes also takes front matter that is not valid YAML, line by line. */
function nameIn(bytes: Uint8Array | undefined): string | undefined {
  const [head = ''] = new TextDecoder().decode(bytes).split(/\n---/, 1);
  return /^name:[ \t]*(\S.*?)(?:[ \t]+#.*)?$/m.exec(head)?.[1];
}

async function anyOf(checks: Promise<boolean>[]): Promise<boolean> {
  return (await Promise.all(checks)).includes(true);
}
