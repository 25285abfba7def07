import type { ChatEntry } from '#main/store/chat-index';
import type { StoredChat } from '#shared/sessions';
import type { ChatContext } from './context';

const TITLE_CHARS = 80;

/** Until Hermes titles a chat, what the user typed first says more than what was sent, which may open with a carry-over. */
export function titleOf(stored: StoredChat, entry: ChatEntry | undefined): string {
  return stored.isTitled ? stored.title : (entry?.title ?? stored.title);
}

/** What a chat is called, where it lives and where it came from: our own entry, brought up to date from Hermes's database. */
export class ChatDetails {
  source = 'acp';
  #lookedUp: Promise<void> = Promise.resolve();
  #isSaved: boolean;

  constructor(
    private readonly context: ChatContext,
    public entry: ChatEntry,
    private readonly onChange: () => void,
  ) {
    this.#isSaved = context.index.find(entry.id) !== undefined;
  }

  /** Only looking at a chat leaves no entry; `keep` makes one. */
  change(change: Partial<ChatEntry>): void {
    if (Object.entries(change).every(([name, value]) => Reflect.get(this.entry, name) === value)) return;
    this.entry = { ...this.entry, ...change };
    this.onChange();
    if (this.#isSaved) this.context.index.save(this.entry);
  }

  keep(): void {
    if (!this.#isSaved) this.context.index.save(this.entry);
    this.#isSaved = true;
  }

  titleFromPrompt(text: string): void {
    if (this.entry.title === null)
      this.change({ title: text.trim().split('\n', 1)[0]?.slice(0, TITLE_CHARS) || 'Image' });
  }

  lookUp(signal: AbortSignal): Promise<void> {
    this.#lookedUp = this.#lookUp(signal);
    return this.#lookedUp;
  }

  /** The entry, once its folder is known. Loading a session with another folder would overwrite the stored one. */
  async complete(signal: AbortSignal): Promise<ChatEntry> {
    const { sessionId, folder } = this.entry;
    if (sessionId !== null && folder === null) await this.#lookedUp.catch(() => this.lookUp(signal));
    return this.entry;
  }

  async #lookUp(signal: AbortSignal): Promise<void> {
    const { hermes } = this.context;
    const { home } = await hermes.install();
    const { sessionId } = this.entry;
    if (sessionId === null) return this.change({ home });
    const stored = await (await hermes.history()).chat(sessionId, signal);
    if (!stored) return;
    this.source = stored.source;
    this.onChange();
    this.change({ home, title: titleOf(stored, this.entry), folder: this.entry.folder ?? stored.folder });
  }
}
