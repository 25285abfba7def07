import { z } from 'zod';

const jsonObject = z.record(z.string(), z.unknown());

export type JsonObject = z.infer<typeof jsonObject>;

/** Models and tools write text that may or may not be JSON, so text that is not gives `undefined`. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);
  } catch {
    return undefined;
  }
}

/** An id such as Discord's has more digits than a number holds, and would be shown rounded. */
function keepDigits(key: string, value: unknown, { source = '' }: { source?: string }): unknown {
  return key !== '' && /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value;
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
