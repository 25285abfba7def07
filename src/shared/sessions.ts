import type { Cost } from './cost';

/** What Hermes's database says about one chat. A compression chain counts as one. Times are epoch milliseconds. */
export interface StoredChat {
  /** Names the chat for good: the first session of its chain. */
  sessionId: string;
  /** Our own id of it, where we have one. The session's id may be that of a chat which has moved to a copy. */
  chatId?: string;
  /** The newest session of its chain, which Hermes's CLI lists and resumes. */
  tipId: string;
  /** Its title, else the start of its first prompt. */
  title: string;
  /** Whether Hermes has given it a title. */
  isTitled: boolean;
  /** `acp`, `cli`, `telegram`, `cron` and so on. */
  source: string;
  /** Whether an agent of ours can load it. */
  canContinue: boolean;
  folder: string | null;
  activeAt: number;
  /** Its newest reply, unless Hermes has noted that as read. */
  repliedAt?: number;
  /** As it is read from Hermes's database, whether Hermes has archived it. In the page, whether it is archived here. */
  isArchived?: boolean;
  isUnread?: boolean;
}

/** A figure that Hermes did not report is absent. */
export interface ChatFigures {
  model?: string;
  provider?: string;
  /** Without those that were read from a cache or written to one. */
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
  reasoningTokens?: number;
  apiCalls?: number;
  toolCalls?: number;
  cost?: Cost;
}

export interface ChatListQuery {
  limit: number;
  /** From the page before. */
  cursor?: string;
  /** With either of these, only chats that are in that folder or among those sessions are listed. */
  folder?: string;
  sessionIds?: string[];
  /** Whether runs that no person started, such as cron jobs, are listed too. */
  automated: boolean;
  /** Without this, archived chats are left out. */
  archived?: 'only' | 'too';
}

export interface ChatList {
  /** The most recently active first. */
  chats: StoredChat[];
  /** Null on the last page. */
  cursor: string | null;
  /** Set where the server is out of reach, and this is what it said then. */
  cachedAt?: number;
}

/** A chat that a search found, with its newest match. */
export interface SearchHit {
  chat: StoredChat;
  /** When the message was written. Where the title matched, when the chat was last active. */
  at: number;
  /** One line around the match. Empty where the title matched. */
  excerpt: string;
  /** The message's id in Hermes's database. Null where the title matched. */
  row: number | null;
}

/** A chat as this app knows it, whether or not Hermes has stored any of it. */
export interface ChatMark {
  chatId: string;
  sessionId: string | null;
  title: string;
  folder: string | null;
  activeAt: number;
  state: 'working' | 'needs-you' | 'failed' | 'unread' | 'background' | null;
  isArchived: boolean;
  /** Then its title is up to date, and can be newer than the last list from Hermes's database. */
  isWatched?: boolean;
}

/** A working folder, or a project of Scarf, another Hermes client. */
export interface Project {
  name: string;
  path: string;
  /** The sessions that Scarf assigned to it. */
  sessionIds: string[];
}
