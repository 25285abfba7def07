import { z } from 'zod';
import type { Database } from './database';
import { jsonRow } from './json-row';

const MAX_BYTES = 50 * 1024 * 1024;

/** Null clears every server's. */
export function clearCache(database: Database, server: string | null): void {
  database.run('DELETE FROM cache WHERE server = coalesce(?, server)', server);
}

export function cacheBytes(database: Database): number {
  return database.all(z.object({ bytes: z.number() }), 'SELECT total(bytes) AS bytes FROM cache')[0]?.bytes ?? 0;
}

/** Drops the oldest entries, of any server, until the rest fit. */
export function shrinkCache(database: Database, maxBytes: number): void {
  const sql = `DELETE FROM cache WHERE rowid IN (SELECT id FROM (
    SELECT rowid AS id, sum(bytes) OVER (ORDER BY saved_at DESC, rowid DESC) AS total FROM cache) WHERE total > ?)`;
  database.run(sql, maxBytes);
}

/** The last that a server told us, for reading while it is out of reach. The oldest entries give way to new ones. */
export class Cache {
  constructor(
    private readonly database: Database,
    private readonly server: string,
  ) {}

  get<Value>(name: string, schema: z.ZodType<Value>): { value: Value; savedAt: number } | undefined {
    const sql = 'SELECT json FROM cache WHERE server = ? AND name = ?';
    const [entry] = this.database.all(jsonRow(z.unknown()), sql, this.server, name);
    return z.object({ value: schema, savedAt: z.number() }).safeParse(entry).data;
  }

  set(name: string, value: unknown): void {
    const savedAt = Date.now();
    const json = JSON.stringify({ value, savedAt });
    this.database.transaction(() => {
      this.database.run(
        'INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?, ?)',
        this.server,
        name,
        savedAt,
        Buffer.byteLength(json),
        json,
      );
      shrinkCache(this.database, MAX_BYTES);
    });
  }

  removeStartingWith(start: string): void {
    this.database.run('DELETE FROM cache WHERE server = ? AND instr(name, ?) = 1', this.server, start);
  }

  remove(name: string): void {
    this.database.run('DELETE FROM cache WHERE server = ? AND name = ?', this.server, name);
  }
}
