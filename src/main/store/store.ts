import type { z } from 'zod';
import { Listeners } from '#shared/listeners';
import { type Settings, settingsSchema } from '#shared/settings';
import { Database } from './database';
import { Kept } from './kept';
import { pruneDrafts } from './unsent-words';

/** All that Petasos keeps for itself. */
export class Store {
  readonly database: Database;
  readonly settingsChanged = new Listeners<Settings>();
  readonly #keptSettings: Kept<Settings>;
  #settings: Settings;

  constructor(path: string) {
    this.database = new Database(path);
    this.#keptSettings = this.kept('settings', settingsSchema, settingsSchema.parse({}));
    this.#settings = this.#keptSettings.get();
    pruneDrafts(this.database, Date.now());
  }

  get settings(): Settings {
    return this.#settings;
  }

  changeSettings(change: Record<string, unknown>): void {
    const settings = settingsSchema.parse({ ...this.#settings, ...change });
    this.#keptSettings.set(settings);
    this.#settings = settings;
    this.settingsChanged.emit(settings);
  }

  kept<Value>(name: string, schema: z.ZodType<Value>, initial: Value): Kept<Value> {
    return new Kept(this.database, name, schema, initial);
  }
}
