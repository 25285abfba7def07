// Hermes stores a chat's address and provider, and the provider of every custom endpoint is just `custom`. When it
// rebuilds the agent, it pairs that address with the key of the main endpoint, the one under `model:` in config.yaml.
// These rules say when that is the wrong key, and how to name a model so that Hermes takes the right one.
import type { Choice } from '#shared/chat';
import { FailureError } from '#shared/failure';
import { valueAt } from './config';
import type { StoredRoute } from './history/chats';
import { asObject, asText, type JsonObject } from './json-text';
import { configuredModel } from './model-config';
import type { ProviderSetup } from './provider-setup';

/** An endpoint for which Hermes would take another one's key. */
export interface Endpoint {
  url: string;
  /** Its name in config.yaml, if it has one. */
  name: string | null;
  /** What Hermes calls it. A `model.base_url` with no provider passes for OpenRouter. */
  provider: 'custom' | 'openrouter';
}

export interface ModelSwitch {
  modelId: string;
  /** `session/set_model` keeps the chat's address. The `/model` command looks up address and key together. */
  by: 'request' | 'command';
}

const CUSTOM_ALIASES = new Set(['custom', 'ollama', 'vllm', 'llamacpp', 'llama.cpp', 'llama-cpp']);

/** What Hermes takes for a provider in `provider:model`. Any other colon is part of the model's name, as in `qwen3:8b`. */
const PROVIDERS = new Set(
  `ai-gateway alibaba alibaba-coding-plan anthropic arcee azure-foundry bedrock copilot copilot-acp deepinfra deepseek
  fireworks gemini gmi huggingface kilocode kimi-coding kimi-coding-cn lmstudio minimax minimax-cn minimax-oauth moa
  nous novita nvidia ollama-cloud openai-api openai-codex opencode-go opencode-zen openrouter qwen-oauth stepfun
  tencent-tokenhub upstage vertex xai xai-oauth xiaomi zai`.split(/\s+/),
);

const slug = (name: string): string => name.trim().toLowerCase().replaceAll(' ', '-');

/** For messages too, since a whole address may hold a password. */
export const hostOf = (url: string): string => URL.parse(url)?.host ?? url;

export function modelIdAt(endpointName: string, model: string): string {
  return `custom:${endpointName}:${model}`;
}

/** The id that plain Hermes gives a model on a named endpoint. */
export function withoutEndpoint(modelId: string): string {
  return modelId.replace(/^custom:[^:]+:/, 'custom:');
}

/** The model that a chat will have once it is loaded. One that Hermes has not stored gets the configured one. */
export function expectedModel(config: JsonObject, stored: Partial<StoredRoute>): Choice | null {
  const model = stored.model ?? configuredModel(config).model;
  if (!model) return null;
  const name = mayGetWrongKey(stored) ? endpointAtRisk(config, stored)?.name : null;
  const id = name ? modelIdAt(name, model) : `${stored.provider ?? providerOfNewChats(config)}:${model}`;
  return { id, name: model, description: '' };
}

/** False where the stored provider alone shows that Hermes finds the right key, so that config.yaml need not be read. */
export function mayGetWrongKey({ provider, url }: Partial<StoredRoute>): boolean {
  return !provider || provider === 'custom' || (provider === 'openrouter' && hostOf(url ?? '') !== 'openrouter.ai');
}

/** The chat's endpoint, or null if Hermes finds its key. With no stored address, the chat is on the configured one. */
export function endpointAtRisk(config: JsonObject, stored: Partial<StoredRoute>): Endpoint | null {
  const { provider: configured } = configuredModel(config);
  const mainUrl = asText(valueAt(config, 'model', 'base_url'));
  const preferred = defaultNamed(config);
  const url = stored.url ?? preferred?.url ?? mainUrl;
  const provider = stored.url ? stored.provider : providerOfNewChats(config);
  if (!url || !provider || !mayGetWrongKey({ provider, url })) return null;
  if (provider === 'openrouter' && (configured === 'openrouter' || hostOf(url) !== hostOf(mainUrl))) return null;

  const main = provider === 'custom' && hasMain(config) ? { url: mainUrl, name: null } : undefined;
  const known = [main, preferred, ...namedEndpoints(config)].filter((endpoint) => endpoint !== undefined);
  // Hermes trims some addresses before it stores them, so the host decides where no whole address is equal.
  const owner =
    known.find((endpoint) => endpoint.url.replace(/\/+$/, '') === url.replace(/\/+$/, '')) ??
    known.find((endpoint) => hostOf(endpoint.url) === hostOf(url));
  if (main && owner === main) return null;
  return { url, name: owner?.name ?? null, provider: provider === 'custom' ? 'custom' : 'openrouter' };
}

/** Whether Hermes has any key that it could send to an endpoint at risk. Many local set-ups have none. */
export function hasOtherKey({ config, hasFallbackKey }: ProviderSetup): boolean {
  return hasFallbackKey || hasMain(config);
}

/**
 * How a chat on `current` gets to the model that the user chose. With a main endpoint, and a chat on one named `work`:
 *
 *     custom:work:big, work:big   →  custom:work:big, by request
 *     big, qwen3:8b               →  custom:work:big, custom:work:qwen3:8b, by request: the chat stays where it is
 *     custom:big, anthropic:opus  →  unchanged, by command: the chat moves
 */
export function planSwitch(setup: ProviderSetup, current: Endpoint | null, modelId: string): ModelSwitch {
  const { config } = setup;
  const model = modelId.replace(new RegExp(`^(?:custom|${current?.provider ?? 'custom'}):`, 'i'), '');
  const named = namedEndpoints(config).find(({ name }) => model.toLowerCase().startsWith(`${name}:`));
  if (named && (current || !PROVIDERS.has(named.name)))
    return { modelId: modelIdAt(named.name, model.slice(named.name.length + 1)), by: 'request' };
  const isBare = model === modelId;
  // In `custom:qwen3:8b`, Hermes would take `qwen3` for an endpoint's name.
  const atMain: ModelSwitch = { modelId: model.includes(':') ? model : `custom:${model}`, by: 'command' };
  if (!current) return !isBare && model.includes(':') && hasMain(config) ? atMain : { modelId, by: 'request' };

  if (isBare && PROVIDERS.has(/^[^:]*(?=:)/.exec(model.toLowerCase())?.[0] ?? '')) return { modelId, by: 'command' };
  if (current.name && (isBare || !hasMain(config))) return { modelId: modelIdAt(current.name, model), by: 'request' };
  if (hasMain(config)) return atMain;
  if (!hasOtherKey(setup)) return { modelId, by: 'request' };
  throw new FailureError({
    kind: 'refused',
    cause: `This chat runs on ${hostOf(current.url)}, which is no custom endpoint in config.yaml, so Hermes would send it your OpenRouter or OpenAI key.`,
    remedy:
      current.provider === 'openrouter'
        ? 'Set `model.provider` to `custom` in config.yaml, and choose Restart agent in the Chat menu.'
        : 'Add it as a custom endpoint with `hermes model`, or go on in a new chat.',
  });
}

/** Whether the bare provider `custom` stands for an endpoint. Where it does not, Hermes takes OpenRouter's key for it. */
export function hasMain(config: JsonObject): boolean {
  return CUSTOM_ALIASES.has(configuredModel(config).provider) && !defaultNamed(config);
}

function providerOfNewChats(config: JsonObject): string {
  const { provider } = configuredModel(config);
  if (provider === '' || provider === 'auto') return 'openrouter';
  return hasMain(config) || defaultNamed(config) ? 'custom' : provider;
}

export interface NamedEndpoint {
  /** The keys that lead to its entry in config.yaml. */
  path: string[];
  entry: unknown;
  url: string;
  name: string;
  displayName: string;
}

/** The named endpoint that `model.provider` picks, if it picks one. */
export function defaultNamed(config: JsonObject): NamedEndpoint | undefined {
  const provider = slug(configuredModel(config).provider).replace(/^custom:/, '');
  return namedEndpoints(config).find(({ name, displayName }) => provider === name || provider === displayName);
}

/** Those of the `providers` section and of the older `custom_providers` list. */
export function namedEndpoints(config: JsonObject): NamedEndpoint[] {
  const older: unknown[] = Array.isArray(config.custom_providers) ? config.custom_providers : [];
  return [
    ...Object.entries(asObject(config.providers) ?? {}).map(([name, entry]) => ({
      name,
      entry,
      path: ['providers', name],
    })),
    ...older.map((entry, index) => ({
      name: asText(valueAt(entry, 'name')),
      entry,
      path: ['custom_providers', String(index)],
    })),
  ].flatMap(({ name, entry, path }) => {
    const url = ['api', 'url', 'base_url'].map((key) => asText(valueAt(entry, key))).find(Boolean);
    if (!name || !url || valueAt(entry, 'enabled') === false) return [];
    return [{ path, entry, url, name: slug(name), displayName: slug(asText(valueAt(entry, 'name')) || name) }];
  });
}
