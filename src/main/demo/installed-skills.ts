import { existsSync, globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';

export interface Skill {
  name: string;
  description: string;
  text: string;
}

const BUNDLED: Skill[] = [
  { name: 'plan', description: 'Write a plan, and change nothing yet', text: 'List the steps first.' },
  {
    name: 'systematic-debugging',
    description: 'Find the cause of a bug before fixing it',
    text: 'Reproduce it first.',
  },
  { name: 'humanizer', description: 'Make a text sound like a person wrote it', text: 'Use plain words.' },
];

const configSchema = z.object({ skills: z.object({ disabled: z.array(z.string()) }) });

export function installed(home: string): Skill[] {
  const own = globSync('skills/**/SKILL.md', { cwd: home }).map((path): Skill => {
    const text = readFileSync(join(home, path), 'utf8');
    return { name: basename(dirname(path)), description: /^description: (.*)/m.exec(text)?.[1] ?? '', text };
  });
  return [...BUNDLED, ...own].sort((a, b) => a.name.localeCompare(b.name));
}

/** The YAML library is loaded only here, since most runs of the stand-in never need it. */
export async function disabledIn(home: string): Promise<string[]> {
  const path = join(home, 'config.yaml');
  if (!existsSync(path)) return [];
  const { parseDocument } = await import('yaml');
  return configSchema.safeParse(parseDocument(readFileSync(path, 'utf8')).toJS()).data?.skills.disabled ?? [];
}
