import { messageOf } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import type { ChatDetails } from './chat-details';
import type { ChatContext } from './context';
import { cacheChat, cachedChat, type ChatCopy, isOutdated, isOutOfReach } from './offline';
import { countNewMessages } from './timeline/news';
import type { Timeline } from './timeline/timeline';

interface Parts {
  context: Pick<ChatContext, 'hermes' | 'cache' | 'log' | 'settings'>;
  details: ChatDetails;
  timeline: Timeline;
  signal: AbortSignal;
  afterRefresh(): void;
}

/** Brings a chat up to date from Hermes's database: its rows, its details, and our offline copy of both. */
export class ChatReader {
  /** Turns that lost their rows and were not rewound, as by a compaction. */
  readonly #notRewound = new Set<number>();
  #copy: ChatCopy | null = null;

  constructor(private readonly parts: Parts) {}

  load(): Promise<void> {
    return this.#follow(this.parts.timeline.load());
  }

  loadEarlier(): void {
    void this.#follow(this.parts.timeline.loadEarlier());
  }

  async refresh(): Promise<void> {
    await this.#follow(this.parts.timeline.refresh());
    this.parts.afterRefresh();
  }

  /** Like `refresh`, and gives how many messages that brought which `known` lacks. */
  async refreshSince(known: Turn[]): Promise<number> {
    await this.refresh();
    return countNewMessages(known, this.parts.timeline.shown);
  }

  /** The timeline reports a read that fails, so what fails with it is only logged. */
  async #follow(read: Promise<void>): Promise<void> {
    const { context, details, signal } = this.parts;
    const log = (error: unknown): void => {
      if (!signal.aborted) context.log('app', `Reading chat ${details.entry.id}: ${messageOf(error)}`);
    };
    read.then(() => this.#afterRead()).catch(log);
    const reads = [read.then(() => this.#followRewinds()), this.#followResets(), details.lookUp(signal)];
    await Promise.all(reads.map((each) => each.catch(log)));
  }

  async #followResets(): Promise<void> {
    const { context, details, timeline, signal } = this.parts;
    const { sessionId } = details.entry;
    const at = sessionId === null ? null : await (await context.hermes.history()).lastReset(sessionId, signal);
    if (at !== null) timeline.forgetBefore(at);
  }

  async #followRewinds(): Promise<void> {
    const { context, details, timeline, signal } = this.parts;
    const { sessionId } = details.entry;
    const lost = timeline.lostRows.filter((at) => !this.#notRewound.has(at));
    if (sessionId === null || lost.length === 0) return;
    const rewound = await (await context.hermes.history()).rewound(sessionId, signal);
    for (const at of lost) if (!rewound.includes(at)) this.#notRewound.add(at);
    if (lost.some((at) => rewound.includes(at))) timeline.removeRewound(rewound);
  }

  async #afterRead(): Promise<void> {
    const { context, timeline, signal } = this.parts;
    await timeline.idle();
    if (signal.aborted) return;
    this.#useCache();
    if (context.settings().loadToolResults) await timeline.loadResults(() => true);
  }

  #useCache(): void {
    const { context, details, timeline } = this.parts;
    const { cache } = context;
    const { sessionId, title } = details.entry;
    const { failure } = timeline.status;
    const turns = timeline.storedTurns;
    // The copy is written whole, so it waits for the read that follows the end of a turn.
    if (!cache || sessionId === null || timeline.open) return;
    if (!failure && turns.length > 0) {
      const copy = { title, source: details.source, turns };
      if (this.#copy && !isOutdated(this.#copy, copy)) return;
      cacheChat(cache, sessionId, copy);
      this.#copy = copy;
      return;
    }
    const cached = failure && isOutOfReach(failure) && turns.length === 0 && cachedChat(cache, sessionId);
    if (!cached) return;
    details.source = cached.value.source;
    details.change({ title: title ?? cached.value.title });
    timeline.showFallback(() => cached.value.turns, cached.savedAt);
  }
}
