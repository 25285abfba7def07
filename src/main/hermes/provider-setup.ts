import type { Hermes } from './hermes';
import type { JsonObject } from './json-text';
import { readSettings } from './settings';

/** What decides which endpoint and key Hermes takes for a chat. */
export interface ProviderSetup {
  /** config.yaml, with each `${NAME}` filled in as Hermes does. */
  config: JsonObject;
  /** Whether there is a key for OpenRouter, which Hermes falls back on for an endpoint that it cannot place. */
  hasFallbackKey: boolean;
}

export async function readProviderSetup(hermes: Hermes, signal: AbortSignal): Promise<ProviderSetup> {
  const { config, env } = await readSettings(hermes, signal);
  return { config, hasFallbackKey: Boolean(env.OPENROUTER_API_KEY || env.OPENAI_API_KEY) };
}
