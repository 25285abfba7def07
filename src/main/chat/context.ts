import type { Hermes } from '#main/hermes/hermes';
import type { Cache } from '#main/store/cache';
import type { ChatIndex } from '#main/store/chat-index';
import type { Database } from '#main/store/database';
import type { Log } from '#shared/log';
import type { Settings } from '#shared/settings';
import type { AgentPool } from './agent-pool';
import type { RelayedTurns } from './relayed-turns';

/** What all the chats of one workspace share. */
export interface ChatContext {
  serverId: string;
  hermes: Hermes;
  pool: AgentPool;
  database: Database;
  index: ChatIndex;
  /** These two are for servers only. */
  cache: Cache | null;
  relayed: RelayedTurns | null;
  log: Log;
  settings(): Settings;
}
