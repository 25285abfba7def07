import { z } from 'zod';
import { type Failure, FailureError } from '#shared/failure';
import { type Database, unreadableValue } from './database';

const row = z.object({ json: z.string() });

/**
 * One small named value that outlasts the app, such as the settings. A name that belongs to a server is
 * `kind:SERVER` or `kind:SERVER:more`, by which `eraseServer` finds it.
 *
 * A stored value that does not parse reads as the initial one and is never overwritten, so that a release which
 * understands it still finds it whole.
 */
export class Kept<Value> {
  constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly schema: z.ZodType<Value>,
    private readonly initial: Value,
  ) {}

  get(): Value {
    return this.#read().value;
  }

  /** Why the stored value cannot be read, if it cannot. */
  get failure(): Failure | null {
    return this.#read().failure;
  }

  set(value: Value): void {
    const { failure } = this;
    if (failure) throw new FailureError(failure);
    this.database.run('INSERT OR REPLACE INTO kept_values VALUES (?, ?)', this.name, JSON.stringify(value));
  }

  /** Removes the value, readable or not, for when the user asks for just that. */
  remove(): void {
    this.database.run('DELETE FROM kept_values WHERE name = ?', this.name);
  }

  #read(): { value: Value; failure: Failure | null } {
    const [stored] = this.database.all(row, 'SELECT json FROM kept_values WHERE name = ?', this.name);
    try {
      return { value: stored ? this.schema.parse(JSON.parse(stored.json)) : this.initial, failure: null };
    } catch {
      const what = `the saved value “${this.name.split(':', 1).join('')}”`;
      return { value: this.initial, failure: unreadableValue(what, this.database.path) };
    }
  }
}
