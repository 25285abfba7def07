import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Database } from './database';
import { jsonRow } from './json-row';

const urlRow = z.object({ url: z.string() });

/**
 * Keeps images out of one chat's JSON. Each is stored once under the hash of its content, however many drafts, queues
 * and turns show it, and goes with its last use.
 */
export class ImageStore {
  readonly #chat: [server: string, chatId: string];

  constructor(
    private readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
  }

  /** The value as JSON, with a hash in place of each image. These images replace those that `owner` used before. */
  pack(owner: string, value: unknown): string {
    const hashes: string[] = [];
    const json = JSON.stringify(value, (_key, part: unknown) => {
      if (!isImage(part) || !('url' in part) || typeof part.url !== 'string') return part;
      const hash = createHash('sha256').update(part.url).digest('hex');
      hashes.push(hash);
      this.database.run('INSERT OR IGNORE INTO images VALUES (?, ?)', hash, part.url);
      this.database.run('INSERT OR IGNORE INTO image_uses VALUES (?, ?, ?, ?)', ...this.#chat, owner, hash);
      return { ...part, url: undefined, hash };
    });
    this.release(owner, hashes);
    return json;
  }

  release(owner: string, except: string[] = []): void {
    const sql = `DELETE FROM image_uses WHERE server = ? AND chat_id = ? AND owner = ?
      AND hash NOT IN (SELECT value FROM json_each(?))`;
    this.database.run(sql, ...this.#chat, owner, JSON.stringify(except));
  }

  /** Reads a row's `json` column with its images put back. */
  row<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
    return jsonRow(schema, (_key, part) => {
      if (!isImage(part) || !('hash' in part)) return part;
      return { ...part, ...this.database.all(urlRow, 'SELECT url FROM images WHERE hash = ?', String(part.hash))[0] };
    });
  }
}

function isImage(value: unknown): value is { type: 'image' } {
  return typeof value === 'object' && value !== null && 'type' in value && value.type === 'image';
}
