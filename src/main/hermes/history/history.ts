import type { Cost } from '#shared/cost';
import type { ChatFigures, ChatList, ChatListQuery, SearchHit, StoredChat } from '#shared/sessions';
import type { ResultRef } from '#shared/transcript/model';
import type { Subagent } from '#shared/work';
import type { Host } from '../../host/host';
import type { StoredResult } from '../tool-result';
import { type Admission, hasLedger, readAdmissions } from './admissions';
import { readChatCost } from './chat-cost';
import { type ArchiveRule, listChats, listFolders, listPinned } from './chat-list';
import { readChains, type StoredRoute } from './chats';
import { StateDatabase } from './database';
import { findRows } from './find';
import { ChatReader } from './layout';
import type { ChatPages } from './pages';
import { readLastReset } from './resets';
import { readRewound } from './rewound';
import { searchChats, searchTitles } from './search';
import { StoredPages } from './stored-pages';
import { readSubagents } from './subagents';
import { readStoredResult } from './tool-details';

/** How many chats' layouts are remembered, to spare a compacted chat its second round trip. */
const KEPT_READERS = 16;

/** The past chats in one `state.db`. A missing file is an empty history; any other failure is thrown. */
export class History {
  private readonly database: StateDatabase;
  private readonly readers = new Map<string, ChatReader>();

  constructor(
    private readonly host: Host,
    databasePath: string,
  ) {
    this.database = new StateDatabase(host, databasePath);
  }

  pages(sessionId: string): ChatPages {
    return new StoredPages(this.reader(sessionId));
  }

  /** The key of the turn that shows a row, such as a search's. Null if Hermes has rewritten the row since. */
  locate(sessionId: string, row: number, signal: AbortSignal): Promise<string | null> {
    return new StoredPages(this.reader(sessionId)).locate(row, signal);
  }

  result(ref: ResultRef, signal: AbortSignal): Promise<StoredResult | 'rewritten'> {
    return readStoredResult(this.database, ref, signal);
  }

  /** Takes any session of a chain, also an empty or a hidden one. */
  async chat(sessionId: string, signal: AbortSignal): Promise<(StoredChat & { figures: ChatFigures }) | null> {
    const chain = (await readChains(this.database, [sessionId], signal)).get(sessionId);
    return chain ? { ...chain.chat, figures: chain.figures } : null;
  }

  cost(sessionId: string, signal: AbortSignal): Promise<Cost> {
    return readChatCost(this.database, sessionId, signal);
  }

  subagents(sessionIds: string[], signal: AbortSignal): Promise<Subagent[]> {
    return readSubagents(this.database, sessionIds, signal);
  }

  /** Those that still exist, in the order asked. */
  async chats(sessionIds: string[], signal: AbortSignal): Promise<StoredChat[]> {
    const chains = await readChains(this.database, sessionIds, signal);
    return [...new Set(sessionIds.flatMap((id) => chains.get(id)?.chat ?? []))];
  }

  /** All the sessions that make up a chat, oldest first. */
  async chain(sessionId: string, signal: AbortSignal): Promise<string[]> {
    return (await readChains(this.database, [sessionId], signal)).get(sessionId)?.sessionIds ?? [];
  }

  /** The session to load: the one by which a gateway knows the chat, else the one that holds its newest message. */
  async activeSession(sessionId: string, signal: AbortSignal): Promise<string> {
    const chain = (await readChains(this.database, [sessionId], signal)).get(sessionId);
    return chain?.gatewayId ?? chain?.activeId ?? sessionId;
  }

  async route(sessionId: string, signal: AbortSignal): Promise<StoredRoute | null> {
    return (await readChains(this.database, [sessionId], signal)).get(sessionId)?.route ?? null;
  }

  /** The `startedAt` of each turn that is certain to have been taken out by a rewind, such as /undo or /retry. */
  rewound(sessionId: string, signal: AbortSignal): Promise<number[]> {
    return readRewound(this.database, sessionId, signal);
  }

  lastReset(sessionId: string, signal: AbortSignal): Promise<number | null> {
    return readLastReset(this.database, sessionId, signal);
  }

  /** Whether a gateway has used this database. */
  async hasLedger(signal: AbortSignal): Promise<boolean> {
    const schema = await this.database.schema(signal);
    return schema !== undefined && hasLedger(schema);
  }

  /** One small query, fit for polling. Empty where there is no ledger. */
  admissions(sessionId: string, signal: AbortSignal): Promise<Admission[]> {
    return readAdmissions(this.database, sessionId, signal);
  }

  /** The path at which Hermes's database should be, if it is not there. */
  async missingPath(signal: AbortSignal): Promise<string | null> {
    return (await this.database.isMissing(signal)) ? this.database.path : null;
  }

  list(query: ChatListQuery, signal: AbortSignal, archive?: ArchiveRule): Promise<ChatList> {
    return listChats(this.database, query, signal, archive);
  }

  pinned(signal: AbortSignal): Promise<StoredChat[]> {
    return listPinned(this.database, signal);
  }

  search(query: string, signal: AbortSignal): Promise<SearchHit[]> {
    return searchChats(this.database, query, signal);
  }

  titled(query: string, signal: AbortSignal): Promise<StoredChat[]> {
    return searchTitles(this.database, query, signal);
  }

  find(sessionId: string, text: string, signal: AbortSignal): Promise<number[]> {
    return findRows(this.reader(sessionId), text, signal);
  }

  folders(signal: AbortSignal): Promise<string[]> {
    return listFolders(this.database, signal);
  }

  /** Changes whenever Hermes writes. It opens no file. */
  async stamp(signal: AbortSignal): Promise<string> {
    const { path } = this.database;
    const [main, beside] = await this.host.stat([path, `${path}-wal`], signal);
    // SQLite keeps the log beside the file that a link leads to.
    const [log] = main && main.realPath !== path ? await this.host.stat([`${main.realPath}-wal`], signal) : [beside];
    // A reader may leave an empty log behind, which is no change.
    return [main, log].map((file) => (file?.size ? `${file.size}@${file.modifiedMs}` : '')).join(' ');
  }

  private reader(sessionId: string): ChatReader {
    const reader = this.readers.get(sessionId) ?? new ChatReader(this.database, sessionId);
    this.readers.delete(sessionId);
    this.readers.set(sessionId, reader);
    for (const oldest of [...this.readers.keys()].slice(0, -KEPT_READERS)) this.readers.delete(oldest);
    return reader;
  }
}
