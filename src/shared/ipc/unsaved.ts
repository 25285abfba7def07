// What has been typed in the Hermes dialog and not yet saved to Hermes.
import { z } from 'zod';
import { STORE_NAMES } from '../memory';
import { call } from './call';
import { jobFields } from './scheduled';

export const memoryEditsSchema = z.array(
  z.object({ place: z.enum([...STORE_NAMES, 'soul']), old: z.string().nullable(), text: z.string() }),
);

/** By job id. */
export const jobDraftsSchema = z.record(z.string(), z.object({ before: jobFields, fields: jobFields }).optional());

export const unsavedCalls = {
  'unsaved.memory': call(z.void()).returns<z.infer<typeof memoryEditsSchema>>(),
  'unsaved.keepMemory': call(memoryEditsSchema),
  'unsaved.jobs': call(z.void()).returns<z.infer<typeof jobDraftsSchema>>(),
  'unsaved.keepJobs': call(jobDraftsSchema),
};
