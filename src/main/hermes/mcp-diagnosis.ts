import { z } from 'zod';
import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { firstExecutable, placesOnPath } from '#main/host/programs';
import { readText } from '#main/host/read-text';
import type { McpDiagnosis } from '#shared/diagnosis';
import { maskSecrets } from '#shared/secrets';
import { readConfig, valueAt } from './config';
import type { Hermes } from './hermes';

const strings = z.record(z.string(), z.unknown()).optional().catch(undefined);

const entrySchema = z
  .object({
    command: z.string().optional().catch(undefined),
    args: z.array(z.coerce.string()).optional().catch(undefined),
    url: z.string().optional().catch(undefined),
    env: strings,
    headers: strings,
  })
  .catch({});

type Entry = z.infer<typeof entrySchema>;

/** Where version managers and installers put programs that only an interactive shell finds. */
const OFF_PATH = [
  '~/.local/bin',
  '~/.cargo/bin',
  '~/.bun/bin',
  '~/.volta/bin',
  '~/.npm-global/bin',
  '/opt/homebrew/bin',
  '/usr/local/bin',
];

const NO_SUCH_PACKAGE =
  /\bE404\b|404 Not Found|not found in the package registry|No solution found|No matching distribution/i;

export async function diagnoseMcp(hermes: Hermes, name: string, signal: AbortSignal): Promise<McpDiagnosis> {
  const [{ values }, { stringify }] = await Promise.all([readConfig(hermes, signal), import('yaml')]);
  const entry = entrySchema.parse(valueAt(values, 'mcp_servers', name));
  return { entry: stringify({ [name]: masked(entry) }), ...(await likelyCause(hermes, name, entry, signal)) };
}

function masked({ command, args, url, env, headers }: Entry): Entry {
  const hidden = (record?: object): Record<string, string> | undefined =>
    record && Object.fromEntries(Object.keys(record).map((key) => [key, '•••']));
  const followsSecretFlag = (index: number): boolean =>
    /^--?[\w-]*(?:key|token|secret|password|auth|header)[\w-]*$/i.test(args?.[index - 1] ?? '');
  return {
    command,
    args: args?.map((arg, index) => (followsSecretFlag(index) ? '•••' : maskSecrets(arg))),
    url: url && maskSecrets(url),
    env: hidden(env),
    headers: hidden(headers),
  };
}

async function likelyCause(
  hermes: Hermes,
  name: string,
  { command, args = [], url, env }: Entry,
  signal: AbortSignal,
): Promise<Omit<McpDiagnosis, 'entry'>> {
  const { host } = hermes;
  if (url) {
    return {
      cause: `Hermes could not reach ${URL.parse(url)?.host ?? 'its address'}.`,
      remedy: 'Check the address, and that the server is up.',
    };
  }
  if (!command) return { cause: 'Its entry has neither a command nor a url.', remedy: 'Add one in config.yaml.' };

  const facts = await host.facts(signal);
  const itsFacts = typeof env?.PATH === 'string' ? { ...facts, env: { ...facts.env, PATH: env.PATH } } : facts;
  if (!(await firstExecutable(host, placesOnPath(itsFacts, command), signal))) {
    const elsewhere = await findOffPath(host, command, signal);
    return elsewhere
      ? {
          cause: `\`${command}\` is not on the PATH that Hermes gets.`,
          remedy: `Set its command to \`${elsewhere}\`.`,
        }
      : {
          cause: `\`${command}\` is not installed where Hermes runs.`,
          remedy: 'Install it, or give its full path as the command.',
        };
  }

  const log = await hermes.pathInHome('logs/mcp-stderr.log', signal);
  const said =
    (await readText(host, log, signal))?.split(/^(?======)/m).findLast((part) => part.includes(`'${name}'`)) ?? '';
  const wanted =
    /^(?:npx|uvx|bunx|pipx)(?:\.\w+)?$/.test(pathsOf(facts).basename(command)) &&
    args.find((arg) => !/^-|^run$/.test(arg));
  if (wanted && NO_SUCH_PACKAGE.test(said)) {
    return {
      cause: `There is no package named \`${wanted}\`.`,
      remedy: "Correct the name in its args, from the server's own instructions.",
    };
  }
  return {
    cause: `\`${command}\` started, and ended without answering.`,
    remedy: `${wanted ? `Check that \`${wanted}\` is the package's right name. ` : ''}Its own output is in ${log}.`,
  };
}

async function findOffPath(host: Host, command: string, signal: AbortSignal): Promise<string | undefined> {
  const facts = await host.facts(signal);
  const nvm = pathsOf(facts).join(facts.home, '.nvm/versions/node');
  const versions = await host.list(nvm, signal).catch(() => []);
  const folders = [...versions.map(({ name }) => `${nvm}/${name}/bin`).reverse(), ...OFF_PATH];
  return firstExecutable(
    host,
    folders.flatMap((folder) => placesOnPath(facts, `${folder}/${command}`)),
    signal,
  );
}
