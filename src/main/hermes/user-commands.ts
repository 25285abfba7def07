import { z } from 'zod';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import { isFailure, messageOf } from '#shared/failure';
import type { UserCommand, UserCommands } from '#shared/slash';
import { parseYaml, readConfig } from './config';
import type { Hermes } from './hermes';
import { asObject } from './json-text';

const described = { description: z.coerce.string().nullish() };

const lowerCased = z.looseObject({ type: z.string().trim().toLowerCase() });

const quickCommand = lowerCased.pipe(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('exec'), command: z.string().min(1), ...described }),
    z.object({ type: z.literal('alias'), target: z.string().min(1), ...described }),
  ]),
);

const frontMatter = z.object({
  name: z
    .string()
    .toLowerCase()
    .regex(/^[a-z][a-z0-9-]{0,63}$/),
  description: z.string().min(1),
  // Unquoted, `[topic]` is a list to YAML.
  argumenthint: z
    .union([z.string(), z.array(z.coerce.string()).transform((words) => `[${words.join(', ')}]`)])
    .nullish(),
});

/** The quick commands of config.yaml and the project's command files. One that is broken is named and left out. */
export async function readUserCommands(
  hermes: Hermes,
  folder: string | null,
  signal: AbortSignal,
): Promise<UserCommands> {
  const found = await Promise.all([
    quickCommands(hermes, signal),
    folder === null ? [] : projectCommands(hermes.host, folder, signal),
  ]);
  const all = found.flat();
  return {
    commands: all.filter((entry) => typeof entry !== 'string'),
    problems: all.filter((entry) => typeof entry === 'string'),
  };
}

async function quickCommands(hermes: Hermes, signal: AbortSignal): Promise<(UserCommand | string)[]> {
  try {
    const { values } = await readConfig(hermes, signal);
    return Object.entries(asObject(values.quick_commands) ?? {}).map(([key, value]) => {
      const name = key.replace(/^\//, '').toLowerCase();
      const { data } = quickCommand.safeParse(value);
      if (!data)
        return `The quick command ${key} in config.yaml needs type exec with a command, or type alias with a target.`;
      const does = data.type === 'exec' ? data.command : data.target;
      return { name, type: data.type, description: data.description ?? does, hint: null, body: does };
    });
  } catch (error) {
    return [messageOf(error)];
  }
}

async function projectCommands(host: Host, project: string, signal: AbortSignal): Promise<(UserCommand | string)[]> {
  const paths = pathsOf(await host.facts(signal));
  const folder = paths.join(project, '.scarf', 'slash-commands');
  try {
    const files = (await host.list(folder, signal))
      .filter(({ name }) => /^[^.].*\.md$/i.test(name))
      .map(({ name }) => paths.join(folder, name));
    const read = async (path: string): Promise<UserCommand | string> =>
      parseCommandFile((await readText(host, path, signal)) ?? '', path);
    return await Promise.all(files.sort().map((path) => read(path).catch(messageOf)));
  } catch (error) {
    return isFailure(error, 'not-found') ? [] : [messageOf(error)];
  }
}

/** Gives the command, or why it is none. */
export async function parseCommandFile(text: string, path: string): Promise<UserCommand | string> {
  if (text.includes('\0')) return `${path} is not UTF-8 text. Save it as UTF-8.`;
  const [, head, body = ''] = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n(.*))?$/s.exec(text.replace(/\r\n?/g, '\n')) ?? [];
  if (head === undefined) return `${path} does not start with its name and description between two --- lines.`;
  const { values } = await parseYaml(head, path);
  const parsed = frontMatter.safeParse(
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key.toLowerCase(), value])),
  );
  if (!parsed.success)
    return `${path} needs a valid ${parsed.error.issues.map(({ path: [key] }) => String(key)).join(' and ')}.`;
  const { name, description, argumenthint } = parsed.data;
  return { name, type: 'template', description, hint: argumenthint ?? null, body: body.trim() };
}
