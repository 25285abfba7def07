import type { SnapshotStore } from '#main/changes/snapshot-store';
import type { Hermes } from '#main/hermes/hermes';
import type { Cache } from '#main/store/cache';
import type { ChatIndex } from '#main/store/chat-index';
import type { Database } from '#main/store/database';
import type { Log } from '#shared/log';
import type { Settings } from '#shared/settings';
import type { AgentPool } from './agent-pool';
import type { BusyFolders } from './changes/busy-folders';
import type { TurnSlots } from './turn-slots';

/** Keeps a chat from loading a session that another agent on its server is still working on. */
export interface RelayGuard {
  /** To be awaited before a session is loaded. If another agent is working on it, its chat is handed over by then. */
  check(): Promise<void>;
  /** What our agent's relay is to be labelled with, so that later checks know whose it is. */
  labelFor(sessionId: string, isViewer: boolean): Promise<string>;
}

/** What all the chats of one workspace share. */
export interface ChatContext {
  serverId: string;
  hermes: Hermes;
  pool: AgentPool;
  slots: TurnSlots;
  folders: BusyFolders;
  snapshots: SnapshotStore;
  database: Database;
  index: ChatIndex;
  /** These two are for servers only. */
  cache: Cache | null;
  relayed: RelayGuard | null;
  log: Log;
  settings(): Settings;
}
