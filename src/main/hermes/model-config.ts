import { z } from 'zod';
import { readText } from '#main/host/read-text';
import type { ModelChoice, ModelMismatch } from '#shared/diagnosis';
import { FailureError } from '#shared/failure';
import { readConfig, setInConfig, valueAt } from './config';
import type { Hermes } from './hermes';
import { asObject, asText, type JsonObject, parseJson } from './json-text';
import { isAtMost } from './quirks';

/** Providers that serve one maker's models, by the prefixes that name that maker. Any other may serve anything. */
const MAKERS: Record<string, string[]> = {
  anthropic: ['anthropic'],
  openai: ['openai', 'openai-api', 'openai-codex'],
  google: ['gemini', 'google'],
  deepseek: ['deepseek'],
  'x-ai': ['xai', 'xai-oauth'],
  minimax: ['minimax', 'minimax-cn'],
  'z-ai': ['zai'],
  moonshotai: ['kimi-coding', 'kimi-coding-cn'],
};

export function isNamed(name: string | null | undefined): boolean {
  return !/^(?:[^:]*:)?(?:unknown)?$/i.test(name?.trim() ?? '');
}

export function configuredModel(values: JsonObject): ModelChoice {
  const section = asObject(values.model) ?? { default: values.model };
  const named = (...candidates: unknown[]): string => candidates.map((name) => asText(name).trim()).find(isNamed) ?? '';
  return {
    model: named(section.default, section.model, section.name),
    provider: named(section.provider, values.provider).toLowerCase(),
  };
}

/** The level that config.yaml gives this model, or an empty text. From 0.19 a model may have one of its own. */
export function configuredEffort(values: JsonObject, model: string, version: string | null): string {
  const levelOf = (value: unknown): string =>
    (value === false ? 'none' : asText(value).trim().toLowerCase()).replace(/^(?:false|disabled)$/, 'none');
  // Hermes finds a model's entry with or without its maker, and with dots or dashes.
  const bare = (name: string): string => name.replace(/^.*\//, '').replaceAll('.', '-');
  const overrides = (!isAtMost(version, 18) && asObject(valueAt(values, 'agent', 'reasoning_overrides'))) || {};
  const own = overrides[model] ?? Object.entries(overrides).find(([name]) => bare(name) === bare(model))?.[1];
  return levelOf(own) || levelOf(valueAt(values, 'agent', 'reasoning_effort'));
}

/** Hermes opens a session with a provider and no model, and fails only at the first prompt. */
export async function checkModelIsSet(hermes: Hermes, signal: AbortSignal): Promise<void> {
  if (configuredModel((await readConfig(hermes, signal)).values).model !== '') return;
  throw new FailureError({
    kind: 'no-provider',
    cause: 'Hermes has no model set.',
    remedy: 'Choose one, or run `hermes model`.',
  });
}

export function findMismatch(values: JsonObject): ModelMismatch | null {
  const { model, provider } = configuredModel(values);
  const [, prefix = '', bare = ''] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  const makerOf = (name: string): string[] | undefined =>
    Object.entries(MAKERS).find(([maker, providers]) => maker === name || providers.includes(name))?.[1];
  const [wanted, actual] = [makerOf(prefix.toLowerCase()), makerOf(provider)];
  if (!wanted?.[0] || !actual || wanted === actual || valueAt(values, 'model', 'base_url')) return null;
  return { model, provider, switchProvider: { model, provider: wanted[0] }, dropPrefix: { model: bare, provider } };
}

export function saveModel(hermes: Hermes, { model, provider }: ModelChoice, signal: AbortSignal): Promise<void> {
  return setInConfig(
    hermes,
    [
      [['model', 'provider'], provider],
      [['model', 'default'], model],
    ],
    signal,
  );
}

const catalog = z
  .record(
    z.string(),
    z
      .object({
        models: z.union([
          z.array(z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)])),
          z.record(z.string(), z.unknown()).transform(Object.keys),
        ]),
      })
      .catch({ models: [] }),
  )
  .catch({});

/** Models by provider, from whichever of its optional caches Hermes has. */
export async function cachedModels(hermes: Hermes, signal: AbortSignal): Promise<Record<string, string[]>> {
  const models = new Map<string, string[]>();
  for (const name of ['provider_models_cache.json', 'cache/model_catalog.json', 'models_dev_cache.json']) {
    const json = parseJson((await readText(hermes.host, await hermes.pathInHome(name, signal), signal)) ?? '');
    for (const [provider, entry] of Object.entries(catalog.parse(valueAt(json, 'providers') ?? json))) {
      if (entry.models.length > 0)
        models.set(provider, [...new Set([...(models.get(provider) ?? []), ...entry.models])]);
    }
  }
  return Object.fromEntries(models);
}
