// Works out the edits of config.yaml for a chosen provider, and the variable of .env that takes its key.
import { CUSTOM, isSameAddress, type ProviderChoice } from '#shared/setup';
import { type ConfigEdit, valueAt } from '../config';
import { hasMain, hostOf, type NamedEndpoint, namedEndpoints } from '../endpoints';
import { asObject, asText, type JsonObject } from '../json-text';
import { configuredModel } from '../model-config';

export interface Plan {
  edits: ConfigEdit[];
  /** For an endpoint. Hermes itself names the variable of a provider that it knows. */
  keyVariable: string | null;
}

/** The settings under `model:` that describe one endpoint, and would mislead Hermes about the next. */
const OF_THE_ENDPOINT = ['base_url', 'api_key', 'api', 'key_env', 'api_key_env', 'api_mode', 'context_length'];

export const providerIdOf = ({ name }: Pick<NamedEndpoint, 'name'>): string => `${CUSTOM}:${name}`;

/** Whether `model:` describes an endpoint of the user's own. With no provider set, Hermes calls that one OpenRouter. */
export function hasOwnEndpoint(config: JsonObject): boolean {
  const url = asText(valueAt(config, 'model', 'base_url'));
  return hasMain(config) || (/^(?:auto)?$/.test(configuredModel(config).provider) && url !== '' && !isOpenRouter(url));
}

export const isOpenRouter = (url: string): boolean => hostOf(url) === 'openrouter.ai';

/** `config` is as the file has it, with no `${NAME}` filled in, so that no key is copied into it. */
export function planSetup(config: JsonObject, { provider, address, key, model }: ProviderChoice): Plan {
  const mainUrl = asText(valueAt(config, 'model', 'base_url'));
  const stays =
    provider === CUSTOM
      ? hasOwnEndpoint(config) && (address === '' || isSameAddress(address, mainUrl))
      : provider === configuredModel(config).provider;
  const edits: ConfigEdit[] = [
    [['model', 'provider'], provider],
    [['model', 'default'], model],
    ...(stays ? [] : leaveEndpoint(config)),
  ];
  if (provider === CUSTOM && !stays && address !== '') edits.push([['model', 'base_url'], address]);

  const named = namedEndpoints(config).find((endpoint) => providerIdOf(endpoint) === provider);
  if (key === '' || (provider !== CUSTOM && !named)) return { edits, keyVariable: null };
  const owners = named ? [named] : namedAt(config, address).slice(0, 1);
  const replaced = [...owners.map(({ entry }) => entry), ...(stays && !named ? [config.model] : [])];
  const keyVariable = variableFor(named?.url ?? address, config, replaced);
  const reference = `\${${keyVariable}}`;
  if (!named) edits.push([['model', 'api_key'], reference]);
  // For the main endpoint too, Hermes takes the key of the first named one at its address.
  for (const { path, entry } of owners) {
    edits.push([[...path, 'api_key'], reference]);
    if (valueAt(entry, 'key_env')) edits.push([[...path, 'key_env'], keyVariable]);
  }
  return { edits, keyVariable };
}

/** A custom endpoint gets a name before it gives up its place, so that its chats keep their address and their key. */
function leaveEndpoint(config: JsonObject): ConfigEdit[] {
  const main = (name: string): string => asText(valueAt(config, 'model', name));
  // Hermes also takes a `base_url` from the top of the file.
  const removals = [...OF_THE_ENDPOINT.map((name) => ['model', name]), ['base_url']].map((keys): ConfigEdit => [
    keys,
    null,
  ]);
  const url = main('base_url');
  // A key that stands in the file may be the user's only copy.
  const isWorthKeeping = hasOwnEndpoint(config) || main('api_key') !== '';
  if (!isWorthKeeping || url === '' || namedAt(config, url).length > 0) return removals;
  const taken = [...Object.keys(asObject(config.providers) ?? {}), ...namedEndpoints(config).map(({ name }) => name)];
  const name = firstFree(
    (suffix) => wordsOf(url, suffix).join('-').toLowerCase(),
    (candidate) => taken.includes(candidate),
  );
  const kept = Object.entries({
    api: url,
    api_key: main('api_key') || main('api'),
    api_mode: main('api_mode'),
    default_model: configuredModel(config).model,
  }).filter(([, value]) => value !== '');
  return [...kept.map(([setting, value]): ConfigEdit => [['providers', name, setting], value]), ...removals];
}

export function namedAt(config: JsonObject, address: string): NamedEndpoint[] {
  return namedEndpoints(config).filter(({ url }) => isSameAddress(url, address));
}

/** Named as Hermes 0.20 names it. Two endpoints on one host get two, so that neither is sent the other's key. */
function variableFor(url: string, config: JsonObject, replaced: unknown[]): string {
  const others = JSON.stringify(config, (_key, value: unknown) => (replaced.includes(value) ? undefined : value));
  return firstFree(
    (suffix) => ['HERMES_CUSTOM', ...wordsOf(url, suffix), 'API_KEY'].join('_').toUpperCase(),
    (candidate) => others.includes(candidate),
  );
}

function wordsOf(url: string, suffix: string): string[] {
  return `${hostOf(url)} ${suffix}`.match(/[a-z0-9]+/gi) ?? [];
}

function firstFree(nameWith: (suffix: string) => string, isTaken: (name: string) => boolean): string {
  let name = nameWith('');
  for (let number = 2; isTaken(name); number++) name = nameWith(String(number));
  return name;
}
