import { z } from 'zod';
import type { Choice } from '#shared/chat';
import { Cache } from './cache';
import type { Database } from './database';
import { Kept } from './kept';

export const choicesSchema: z.ZodType<Choice[]> = z.array(
  z.object({ id: z.string(), name: z.string(), description: z.string(), group: z.string().optional() }),
);

const offerSchema = z.object({
  version: z.string().nullable(),
  /** The setting at the time. With the other one, an agent offers other things. */
  usesExtension: z.boolean(),
  models: choicesSchema,
  modes: choicesSchema,
  /** Null if it offered no choice of effort. */
  efforts: choicesSchema.nullable(),
});

/** What the last agent let the user choose from. */
export type Offer = z.infer<typeof offerSchema>;

/** `stamp` is that of config.yaml and .env when the models were listed. */
const inventorySchema = z.object({ models: choicesSchema, stamp: z.string() }).nullable();

type StoredInventory = z.infer<typeof inventorySchema>;

/** What can be chosen in one profile on one server, kept so that it can be shown while no agent runs. */
export class KnownChoices {
  readonly defaultModel: Kept<string | null>;
  readonly #cache: Cache;

  /** `home` is the profile's folder, which is the same whether or not the profile was picked by name. */
  constructor(
    database: Database,
    serverId: string,
    private readonly home: string,
  ) {
    this.defaultModel = new Kept(database, `default-model:${serverId}:${home}`, z.string().nullable(), null);
    this.#cache = new Cache(database, serverId);
  }

  offer(): Offer | undefined {
    return this.#cache.get(`offer:${this.home}`, offerSchema)?.value;
  }

  saveOffer(offer: Offer): void {
    this.#cache.set(`offer:${this.home}`, offer);
  }

  inventory(): { value: StoredInventory; savedAt: number } | undefined {
    return this.#cache.get(`models:${this.home}`, inventorySchema);
  }

  saveInventory(inventory: StoredInventory): void {
    this.#cache.set(`models:${this.home}`, inventory);
  }
}
