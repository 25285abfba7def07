import { z } from 'zod';
import { type Failure, FailureError } from '#shared/failure';
import { CUSTOM, isSameAddress, type Provider, type ProviderList } from '#shared/setup';
import { readConfig, valueAt } from '../config';
import { defaultNamed, hasMain, hostOf, namedEndpoints } from '../endpoints';
import type { Hermes } from '../hermes';
import type { StoredRoute } from '../history/chats';
import { asText, type JsonObject } from '../json-text';
import { cachedModels, configuredModel } from '../model-config';
import { runSideScript } from '../side-script';
import { hasOwnEndpoint, isOpenRouter, namedAt, providerIdOf } from './plan';
import source from './providers.py?raw';

const listedSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  authType: z.string(),
  needsAddress: z.boolean(),
  isConnected: z.boolean(),
  keyPage: z.url({ protocol: /^https$/ }).catch(''),
  models: z.array(z.string()),
});

const UNKNOWN = {
  description: '',
  method: 'optional-key',
  isConnected: false,
  keyPage: '',
  models: [],
} satisfies Partial<Provider>;

/** The custom endpoint, those that config.yaml names, and then Hermes's own list in its order. */
export async function listProviders(hermes: Hermes, signal: AbortSignal): Promise<ProviderList> {
  const [{ values: config }, { known, whyLimited }] = await Promise.all([
    readConfig(hermes, signal),
    knownProviders(hermes, signal),
  ]);
  const providers = [...endpointsIn(config), ...known.filter(({ id }) => id !== CUSTOM)];
  return { providers, current: currentChoice(config), whyLimited };
}

export function currentChoice(config: JsonObject): ProviderList['current'] {
  const { provider, model } = configuredModel(config);
  if (hasOwnEndpoint(config)) return { provider: CUSTOM, address: asText(valueAt(config, 'model', 'base_url')), model };
  const named = defaultNamed(config);
  return { provider: named ? providerIdOf(named) : provider.replace(/^auto$/, ''), address: '', model };
}

/** Where a chat's prompts go, and so whose key a refusal is about. `custom` and `openrouter` may be any address. */
export function choiceOfChat(
  config: JsonObject,
  modelId: string | null,
  stored: Partial<StoredRoute>,
): ProviderList['current'] {
  const configured = currentChoice(config);
  const [, prefix, rest] = /^([^:]+):(.+)/.exec(modelId ?? '') ?? [];
  if (!modelId || !prefix || !rest) return configured;
  const named = namedEndpoints(config)
    .map(providerIdOf)
    .find((id) => modelId.startsWith(`${id}:`));
  if (named) return { provider: named, address: '', model: modelId.slice(named.length + 1) };

  const plain = { provider: prefix, address: '', model: rest };
  if (prefix !== CUSTOM && prefix !== 'openrouter') return plain;
  const url = stored.provider === prefix ? stored.url : null;
  const isConfigured =
    prefix === CUSTOM ? configured.provider.startsWith(CUSTOM) : hasOwnEndpoint(config) && !hasMain(config);
  if (!url) return isConfigured ? { ...configured, model: rest } : plain;
  if (prefix === 'openrouter' && isOpenRouter(url)) return plain;
  if (isSameAddress(url, configured.address)) return { ...configured, model: rest };
  const [owner] = namedAt(config, url);
  return owner ? { ...plain, provider: providerIdOf(owner) } : { provider: CUSTOM, address: url, model: rest };
}

/** Without Hermes's Python, its caches of model lists still name some. */
async function knownProviders(
  hermes: Hermes,
  signal: AbortSignal,
): Promise<{ known: Provider[]; whyLimited: Failure | null }> {
  try {
    const script = { source, request: { action: 'list_providers' }, answer: z.array(listedSchema) };
    const listed = await runSideScript(hermes, { ...script, what: 'list its providers' }, signal);
    return { known: listed.map(toProvider), whyLimited: null };
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
    const cached = Object.entries(await cachedModels(hermes, signal));
    return { known: cached.map(([id, models]) => ({ ...UNKNOWN, id, name: id, models })), whyLimited: error.failure };
  }
}

function toProvider({ authType, needsAddress, ...provider }: z.infer<typeof listedSchema>): Provider {
  if (authType.startsWith('oauth')) return { ...provider, method: 'sign-in' };
  if (authType !== 'api_key' || needsAddress) return { ...provider, method: 'wizard' };
  return { ...provider, method: provider.id === 'lmstudio' ? 'optional-key' : 'key' };
}

function endpointsIn(config: JsonObject): Provider[] {
  const hasKey = (entry: unknown): boolean => Boolean(valueAt(entry, 'api_key') || valueAt(entry, 'key_env'));
  const custom = {
    ...UNKNOWN,
    id: CUSTOM,
    name: 'Custom endpoint',
    description: "Ollama, vLLM, llama.cpp, or any other server with OpenAI's API",
    isConnected: hasOwnEndpoint(config) && hasKey(config.model),
  };
  const named = namedEndpoints(config).map((endpoint) => ({
    ...UNKNOWN,
    id: providerIdOf(endpoint),
    name: `${asText(valueAt(endpoint.entry, 'name')) || endpoint.name} (yours)`,
    description: `Your endpoint at ${hostOf(endpoint.url)}`,
    isConnected: hasKey(endpoint.entry),
  }));
  return [custom, ...named];
}
