import { z } from 'zod';
import type { Failure } from '#shared/failure';
import { cacheBytes, shrinkCache } from './cache';
import type { Database } from './database';

const MEGABYTE = 1024 * 1024;

const MAX_STORE_BYTES = 1024 * MEGABYTE;

const USED_BYTES = `SELECT (page_count - freelist_count) * page_size AS bytes
  FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;

/**
 * Past the limit, drops saved copies of servers' chats, oldest first, and gives what to tell the user. Nothing else
 * ever goes: any turn may be the only copy of a reply, since Hermes can erase its rows at any time.
 */
export function enforceSizeLimit(database: Database, limit = MAX_STORE_BYTES): Failure | null {
  const excess = (database.all(z.object({ bytes: z.number() }), USED_BYTES)[0]?.bytes ?? 0) - limit;
  if (excess <= 0) return null;
  const cached = cacheBytes(database);
  shrinkCache(database, cached - excess);
  const over = `Petasos's data has passed its limit of ${Math.round(limit / MEGABYTE).toLocaleString('en')} MB`;
  return {
    kind: 'limit',
    cause:
      cached >= excess
        ? `${over}, so the oldest offline copies of servers' chats were dropped.`
        : `${over}, so it keeps no offline copies of servers' chats. Your own words and replies all stay.`,
    remedy: 'Delete chats that you no longer need. Those with images take the most room.',
    details: database.path,
  };
}
