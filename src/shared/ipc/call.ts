import type { z } from 'zod';

/**
 * One thing that a window may ask of the main process. Each feature lists its calls, and the pushes that go the other
 * way, in a file beside this one. The window imports only their types, so the schemas stay out of its bundle.
 */
export interface Call<Args, Result> {
  args: z.ZodType<Args>;
  /** Never set: it carries the type. */
  result?: Result;
  returns<Returned>(): Call<Args, Returned>;
}

export type Calls = Record<string, Call<unknown, unknown>>;

export type ArgsOf<Of> = Of extends Call<infer Args, unknown> ? Args : never;

export type ResultOf<Of> = Of extends Call<unknown, infer Result> ? Result : never;

export function call<Args, Result = void>(args: z.ZodType<Args>): Call<Args, Result> {
  return { args, returns: () => call(args) };
}
