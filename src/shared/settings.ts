import { z } from 'zod';

/** A stored value that no longer fits falls back to its default by itself and leaves the others alone. */
export const settingsSchema = z.object({
  /** Empty to search for it. */
  hermesCommand: z.string().catch(''),
  useExtension: z.boolean().catch(true),
  /** For new chats. Null leaves it to Hermes's config. The default model is kept for each server and profile. */
  defaultEffort: z.string().nullable().catch(null),
  defaultMode: z.string().nullable().catch(null),
  takeSnapshots: z.boolean().catch(true),
  loadToolResults: z.boolean().catch(false),
  sendKey: z.enum(['enter', 'mod-enter']).catch('enter'),
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  toolCalls: z.enum(['line', 'card', 'chip', 'hidden']).catch('line'),
  reasoning: z.enum(['disclosure', 'inline', 'hidden']).catch('disclosure'),
  /** Percent. */
  fontSize: z.number().min(85).max(130).multipleOf(5).catch(100),
  notifyWhenDone: z.boolean().catch(true),
  readReplies: z.boolean().catch(false),
  closeToTray: z.boolean().catch(false),
});

export type Settings = z.infer<typeof settingsSchema>;
