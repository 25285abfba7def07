import { z } from 'zod';

/** A stored value that no longer fits falls back to its default by itself and leaves the others alone. */
export const settingsSchema = z.object({
  /** Empty to search for it. */
  hermesCommand: z.string().catch(''),
  loadToolResults: z.boolean().catch(false),
  sendKey: z.enum(['enter', 'mod-enter']).catch('enter'),
});

export type Settings = z.infer<typeof settingsSchema>;
