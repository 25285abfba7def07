import { parseEnv } from 'node:util';
import { readText } from '#main/host/read-text';
import { readConfig } from './config';
import type { Hermes } from './hermes';
import { asObject, type JsonObject } from './json-text';

/** config.yaml with each `${NAME}` filled in, and the environment with .env over it, as Hermes has them. */
export async function readSettings(
  hermes: Hermes,
  signal: AbortSignal,
): Promise<{ config: JsonObject; env: NodeJS.Dict<string> }> {
  const [facts, dotEnvPath] = await Promise.all([hermes.host.facts(signal), hermes.pathInHome('.env', signal)]);
  const [{ values }, dotEnv] = await Promise.all([
    readConfig(hermes, signal),
    readText(hermes.host, dotEnvPath, signal),
  ]);
  const env = { ...facts.env, ...parseEnv(dotEnv ?? '') };
  const filledIn: unknown = JSON.parse(JSON.stringify(values), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(/\$\{(?:env:)?(\w+)\}/g, (all, name: string) => env[name] ?? all) : value,
  );
  return { config: asObject(filledIn) ?? {}, env };
}
