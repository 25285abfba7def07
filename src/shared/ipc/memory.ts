import { z } from 'zod';
import { type MemoryView, STORE_NAMES } from '../memory';
import { call } from './call';

export const memoryCalls = {
  'memory.read': call(z.void()).returns<MemoryView>(),
  'memory.changeEntry': call(
    z.object({ store: z.enum(STORE_NAMES), old: z.string().nullable(), text: z.string().nullable() }),
  ),
  /** Is refused unless the file still reads as `old`. */
  'memory.saveSoul': call(z.object({ old: z.string(), text: z.string() })),
};
