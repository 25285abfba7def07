import { z } from 'zod';
import type { Database } from './database';
import { jsonRow } from './json-row';

/** One small named value that outlasts the app, such as the settings. */
export class Kept<Value> {
  constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly schema: z.ZodType<Value>,
    private readonly initial: Value,
  ) {}

  get(): Value {
    const [stored] = this.database.all(jsonRow(z.unknown()), 'SELECT json FROM kept_values WHERE name = ?', this.name);
    const parsed = this.schema.safeParse(stored);
    return parsed.success ? parsed.data : this.initial;
  }

  set(value: Value): void {
    this.database.run('INSERT OR REPLACE INTO kept_values VALUES (?, ?)', this.name, JSON.stringify(value));
  }
}
