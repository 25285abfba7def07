import { z } from 'zod';

const jsonObject = z.record(z.string(), z.unknown());

export type JsonObject = z.infer<typeof jsonObject>;

/** Models and tools write text that may or may not be JSON, so text that is not gives `undefined`. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function asObject(value: unknown): JsonObject | undefined {
  return jsonObject.safeParse(value).data;
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function indented(value: unknown): string {
  return JSON.stringify(value, null, 2);
}
