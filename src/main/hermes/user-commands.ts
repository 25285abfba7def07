import { z } from 'zod';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { isFailure, messageOf } from '#shared/failure';
import type { UserCommand, UserCommands } from '#shared/slash';
import { type BrokenFile, commandFromBytes } from './command-file';
import { readConfig } from './config';
import type { Hermes } from './hermes';
import { asObject } from './json-text';

export { parseCommandFile } from './command-file';

const described = { description: z.coerce.string().nullish() };

const lowerCased = z.looseObject({ type: z.string().trim().toLowerCase() });

const quickCommand = lowerCased.pipe(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('exec'), command: z.string().min(1), ...described }),
    z.object({ type: z.literal('alias'), target: z.string().min(1), ...described }),
  ]),
);

/** No prompt is this long, and a file that is cut must not pass for a whole one. */
const MAX_FILE_BYTES = 1024 * 1024;

/** A command that cannot be used, or a whole place of them that cannot be read. */
export interface Problem {
  problem: string;
  /** What the user would type to run it. */
  names: string[];
}

/** The quick commands of config.yaml and the project's command files. One that is broken is named and left out. */
export async function readUserCommands(
  hermes: Hermes,
  folder: string | null,
  signal: AbortSignal,
): Promise<UserCommands> {
  const { commands, problems } = await findUserCommands(hermes, folder, signal);
  return { commands, problems: problems.map(({ problem }) => problem) };
}

export async function findUserCommands(
  hermes: Hermes,
  folder: string | null,
  signal: AbortSignal,
): Promise<{ commands: UserCommand[]; problems: Problem[] }> {
  const found = await Promise.all([
    quickCommands(hermes, signal),
    folder === null ? [] : projectCommands(hermes.host, folder, signal),
  ]);
  const all = found.flat();
  return { commands: all.filter((entry) => 'type' in entry), problems: all.filter((entry) => 'problem' in entry) };
}

async function quickCommands(hermes: Hermes, signal: AbortSignal): Promise<(UserCommand | Problem)[]> {
  try {
    const { values } = await readConfig(hermes, signal);
    return Object.entries(asObject(values.quick_commands) ?? {}).map(([key, value]) => {
      const name = key.replace(/^\//, '').toLowerCase();
      const { data } = quickCommand.safeParse(value);
      if (!data) {
        const problem = `The quick command ${key} in config.yaml needs type exec with a command, or type alias with a target.`;
        return { problem, names: [name] };
      }
      const does = data.type === 'exec' ? data.command : data.target;
      return { name, type: data.type, description: data.description ?? does, hint: null, body: does };
    });
  } catch (error) {
    return [{ problem: messageOf(error), names: [] }];
  }
}

async function projectCommands(host: Host, project: string, signal: AbortSignal): Promise<(UserCommand | Problem)[]> {
  const paths = pathsOf(await host.facts(signal));
  const folder = paths.join(project, '.scarf', 'slash-commands');
  const read = async (file: string): Promise<UserCommand | Problem> => {
    const found = await readCommandFile(host, paths.join(folder, file), signal);
    if ('type' in found) return found;
    return { problem: found.problem, names: [file.slice(0, -'.md'.length).toLowerCase(), found.name ?? []].flat() };
  };
  try {
    const files = (await host.list(folder, signal))
      .map(({ name }) => name)
      .filter((name) => /^[^.].*\.md$/i.test(name));
    return await Promise.all(files.sort().map(read));
  } catch (error) {
    return isFailure(error, 'not-found') ? [] : [{ problem: messageOf(error), names: [] }];
  }
}

async function readCommandFile(host: Host, path: string, signal: AbortSignal): Promise<UserCommand | BrokenFile> {
  try {
    const bytes = await host.readFile(path, MAX_FILE_BYTES + 1, signal);
    if (bytes.length > MAX_FILE_BYTES) return { problem: `${path} is larger than 1 MB.` };
    return await commandFromBytes(bytes, path);
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
