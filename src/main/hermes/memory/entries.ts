import { z } from 'zod';
import { type EntryChange, type Memory, STORE_NAMES } from '#shared/memory';
import type { Installed } from '../python';
import { runSideScript } from '../side-script';
import source from './memory.py?raw';

const storeSchema = z.object({
  entries: z.array(z.object({ text: z.string(), whyBlocked: z.string().nullable() })),
  limit: z.number(),
  isOn: z.boolean(),
});

const memorySchema = z.object({
  stores: z.record(z.enum(STORE_NAMES), storeSchema),
  provider: z.string().nullable(),
  soulLimit: z.object({ characters: z.number(), isFixed: z.boolean() }).nullable(),
  whySoulBlocked: z.string().nullable(),
});

export function readMemory(hermes: Installed, signal: AbortSignal): Promise<Memory> {
  return runSideScript(hermes, { source, request: null, answer: memorySchema, what: 'read its memory' }, signal);
}

/** Hermes reads the file again under its lock, so the entries that a chat has written meanwhile stay. */
export async function changeEntry(hermes: Installed, change: EntryChange, signal: AbortSignal): Promise<void> {
  const what = change.text === null ? 'remove the entry' : 'save the entry';
  await runSideScript(hermes, { source, request: change, answer: z.null(), what }, signal);
}
