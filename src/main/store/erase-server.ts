import { clearCache } from './cache';
import { CHAT_TABLES } from './chat-index';
import type { Database } from './database';

/** Removes all that is stored under a server's id: its chats with their words, its cache and its small values. */
export function eraseServer(database: Database, serverId: string): void {
  for (const table of ['chats', ...CHAT_TABLES]) database.run(`DELETE FROM ${table} WHERE server = ?`, serverId);
  clearCache(database, serverId);
  database.run("DELETE FROM kept_values WHERE instr(name || ':', ':' || ? || ':') > 0", serverId);
}
