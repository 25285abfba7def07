import { z } from 'zod';

/** The value in a row's `json` column. */
export function jsonRow<Value>(
  schema: z.ZodType<Value>,
  revive?: (key: string, value: unknown) => unknown,
): z.ZodType<Value> {
  return z
    .object({ json: z.string() })
    .transform(({ json }): unknown => JSON.parse(json, revive))
    .pipe(schema);
}
