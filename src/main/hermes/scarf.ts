import { z } from 'zod';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import type { Project } from '#shared/sessions';
import type { UserCommand } from '#shared/slash';
import type { Install } from './install';
import { parseJson } from './json-text';

const projectsFile = z.object({
  projects: z.array(z.object({ name: z.string(), path: z.string(), archived: z.boolean().nullish() })),
});

const sessionMapFile = z.object({ mappings: z.record(z.string(), z.string()) });

/** The projects of Scarf, another Hermes client, and the files of its that could not be read. */
export async function readScarfProjects(
  host: Host,
  { root }: Install,
  signal: AbortSignal,
): Promise<{ projects: Project[]; problems: string[] }> {
  const paths = pathsOf(await host.facts(signal));
  const problems: string[] = [];
  const read = async <Shape>(name: string, shape: z.ZodType<Shape>): Promise<Shape | undefined> => {
    const path = paths.join(root, 'scarf', name);
    const text = await readText(host, path, signal);
    const parsed = shape.safeParse(parseJson(text ?? ''));
    if (text !== null && !parsed.success) problems.push(`${path} is not in Scarf's format, and was left out.`);
    return parsed.data;
  };
  const [listed, map] = await Promise.all([
    read('projects.json', projectsFile),
    read('session_project_map.json', sessionMapFile),
  ]);
  const sessions = Map.groupBy(Object.entries(map?.mappings ?? {}), ([, path]) => path);
  const projects = (listed?.projects ?? [])
    .filter(({ archived }) => !archived)
    .map(({ name, path }) => ({ name, path, sessionIds: sessions.get(path)?.map(([id]) => id) ?? [] }));
  return { projects, problems };
}

/** The prompt for a project command, as Scarf would send it. */
export function fillTemplate({ name, body }: UserCommand, argument: string): string {
  const placeholder = /\{\{\s*argument\s*(?:\|\s*default:\s*(?:"((?:[^"\\]|\\.)*|[^"]*)"|'([^']*)')\s*)?\}\}/g;
  const filled = body.replace(
    placeholder,
    (_whole, double?: string, single?: string) => argument.trim() || (double ?? single ?? ''),
  );
  return `<!-- scarf-slash:${name} -->\n${filled}`;
}
