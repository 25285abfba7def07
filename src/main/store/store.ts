import { z } from 'zod';
import type { Failure } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import { type Settings, settingsSchema } from '#shared/settings';
import { Database } from './database';
import { Kept } from './kept';

/** All that Petasos keeps for itself. */
export class Store {
  readonly database: Database;
  readonly settingsChanged = new Listeners<Settings>();
  /** As stored, so that a save leaves alone the settings that this release does not know or cannot read. */
  readonly #keptSettings: Kept<Record<string, unknown>>;
  #settings: Settings;

  constructor(path: string) {
    this.database = new Database(path);
    this.#keptSettings = this.kept('settings', z.record(z.string(), z.unknown()), {});
    this.#settings = settingsSchema.parse(this.#keptSettings.get());
  }

  /** What the user should hear at launch: that the file was damaged, or that the settings in it cannot be read. */
  get warning(): Failure | null {
    return this.database.warning ?? this.#keptSettings.failure;
  }

  get settings(): Settings {
    return this.#settings;
  }

  changeSettings(change: Record<string, unknown>): void {
    const settings = settingsSchema.parse({ ...this.#settings, ...change });
    const changed = Object.entries(settings).filter(([name]) => name in change);
    this.#keptSettings.set({ ...this.#keptSettings.get(), ...Object.fromEntries(changed) });
    this.#settings = settings;
    this.settingsChanged.emit(settings);
  }

  kept<Value>(name: string, schema: z.ZodType<Value>, initial: Value): Kept<Value> {
    return new Kept(this.database, name, schema, initial);
  }
}
