import type { Hermes } from '#main/hermes/hermes';
import type { ChatIndex } from '#main/store/chat-index';
import type { Database } from '#main/store/database';
import type { Log } from '#shared/log';
import type { Settings } from '#shared/settings';
import type { AgentPool } from './agent-pool';

/** What all the chats of one workspace share. */
export interface ChatContext {
  serverId: string;
  hermes: Hermes;
  pool: AgentPool;
  database: Database;
  index: ChatIndex;
  log: Log;
  settings(): Settings;
}
