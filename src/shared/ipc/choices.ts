import { z } from 'zod';
import type { Defaults, Inventory } from '../choices';
import { call } from './call';

const chosen = z.string().trim().min(1).max(300).nullable();

export const choiceCalls = {
  /** From our store, without starting Hermes. Null if it has not been asked yet. */
  'choices.knownModels': call(z.void()).returns<Inventory | null>(),
  /** Asks Hermes, which takes seconds. Null where it has no inventory to give. */
  'choices.findModels': call(z.object({ refresh: z.boolean() })).returns<Inventory | null>(),
  'choices.defaults': call(z.void()).returns<Defaults>(),
  'choices.setDefaults': call(z.object({ modelId: chosen, effort: chosen, modeId: chosen }).partial()),
};
