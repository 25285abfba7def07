/** What Hermes's database says about one chat. A compression chain counts as one. Times are epoch milliseconds. */
export interface StoredChat {
  /** Names the chat for good, and is what ACP loads: the first session of its chain. */
  sessionId: string;
  /** The newest session of its chain, which Hermes's CLI lists and resumes. */
  tipId: string;
  /** Its title, else the start of its first prompt. */
  title: string;
  /** `acp`, `cli`, `telegram`, `cron` and so on. Only `acp` chats can be continued over ACP. */
  source: string;
  folder: string | null;
  activeAt: number;
}

/** A figure that Hermes did not report is absent. */
export interface ChatFigures {
  model?: string;
  provider?: string;
  inputTokens?: number;
  outputTokens?: number;
  reasoningTokens?: number;
  apiCalls?: number;
  toolCalls?: number;
  costUsd?: number;
}
