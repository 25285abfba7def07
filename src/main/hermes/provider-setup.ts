import { parseEnv } from 'node:util';
import { readText } from '#main/host/read-text';
import { readConfig } from './config';
import type { Hermes } from './hermes';
import { asObject, type JsonObject } from './json-text';

/** What decides which endpoint and key Hermes takes for a chat. */
export interface ProviderSetup {
  /** config.yaml, with each `${NAME}` filled in as Hermes does. */
  config: JsonObject;
  /** Whether there is a key for OpenRouter, which Hermes falls back on for an endpoint that it cannot place. */
  hasFallbackKey: boolean;
}

export async function readProviderSetup(hermes: Hermes, signal: AbortSignal): Promise<ProviderSetup> {
  const [facts, dotEnvPath] = await Promise.all([hermes.host.facts(signal), hermes.pathInHome('.env', signal)]);
  const [{ values }, dotEnv] = await Promise.all([
    readConfig(hermes, signal),
    readText(hermes.host, dotEnvPath, signal),
  ]);
  const env = { ...facts.env, ...parseEnv(dotEnv ?? '') };
  const filledIn: unknown = JSON.parse(JSON.stringify(values), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(/\$\{(?:env:)?(\w+)\}/g, (all, name: string) => env[name] ?? all) : value,
  );
  return { config: asObject(filledIn) ?? {}, hasFallbackKey: Boolean(env.OPENROUTER_API_KEY || env.OPENAI_API_KEY) };
}
