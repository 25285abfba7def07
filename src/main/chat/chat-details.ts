import { randomUUID } from 'node:crypto';
import { isSubagent } from '#main/hermes/history/sources';
import { OWN_SOURCE } from '#main/hermes/quirks';
import { expandHome } from '#main/host/paths';
import type { ChatEntry, ChatIndex } from '#main/store/chat-index';
import type { ChatView } from '#shared/chat';
import { type Failure, messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { StoredChat } from '#shared/sessions';
import type { ChatContext } from './context';
import type { RowSource } from './timeline/row-reader';

const TITLE_CHARS = 80;

/** Until Hermes titles a chat, what the user typed first says more than what was sent, which may open with a carry-over. */
function titleOf(stored: StoredChat, entry: ChatEntry | undefined): string {
  return stored.isTitled && !entry?.isNamed ? stored.title : (entry?.title ?? stored.title);
}

export function withOwnTitles(chats: StoredChat[], index: ChatIndex): StoredChat[] {
  return chats.map((chat) => {
    const entry = index.findBySession(chat.sessionId);
    return { ...chat, title: titleOf(chat, entry), ...(entry && { chatId: entry.id }) };
  });
}

/** A chat and its copy are listed as one, until the original goes on by itself or the copy is deleted. */
export async function asListed(
  chats: StoredChat[],
  { hermes, index }: Pick<ChatContext, 'hermes' | 'index'>,
  signal: AbortSignal,
): Promise<StoredChat[]> {
  const copyIds = chats.map(({ sessionId, activeAt }) => {
    const copy = index.lastCopyOf(sessionId);
    return copy?.origin && activeAt <= copy.origin.activeAt ? copy.sessionId : null;
  });
  const wanted = copyIds.filter((id) => id !== null);
  const copies = wanted.length > 0 ? await (await hermes.history()).chats(wanted, signal) : [];
  return withOwnTitles(
    chats.filter((_, place) => !copies.some(({ sessionId }) => sessionId === copyIds[place])),
    index,
  );
}

/** What a chat is called, where it lives and where it came from: our own entry, brought up to date from Hermes's database. */
export class ChatDetails {
  source = OWN_SOURCE;
  /** Whether Hermes had the session and no longer has, as after `hermes sessions delete`. */
  isDeleted = false;
  copy: ChatView['copy'] = null;
  /** The chat has left this session for a copy of it. */
  readonly moved = new Listeners<string>();
  /** What Hermes's database last said of it. */
  #stored: StoredChat | null = null;
  #lookedUp: Promise<void> = Promise.resolve();
  #isSaved: boolean;

  constructor(
    private readonly context: Pick<ChatContext, 'hermes' | 'index'>,
    public entry: ChatEntry,
    private readonly onChange: () => void,
  ) {
    this.#isSaved = context.index.find(entry.id) !== undefined;
    this.allowFolder();
  }

  get canContinue(): boolean {
    const isLoadable = this.#stored?.canContinue ?? this.source === OWN_SOURCE;
    return (isLoadable || this.original !== null) && !this.isDeleted;
  }

  /** Its session, where that has to be copied before the chat can go on, and can be. */
  get original(): StoredChat | null {
    return this.copy?.whyNot === null ? this.#stored : null;
  }

  whyNotContinue(): Failure {
    if (this.isDeleted)
      return { kind: 'refused', cause: 'This chat was deleted in Hermes.', remedy: 'Start a new chat.' };
    return {
      kind: 'refused',
      cause: `This chat began in ${this.source}, and Hermes cannot continue it here.`,
      details: this.copy?.whyNot ?? undefined,
      remedy: 'Continue it in the terminal, or start a new chat.',
    };
  }

  /** Only looking at a chat leaves no entry; `save` makes one. */
  change(change: Partial<ChatEntry>): void {
    if (Object.entries(change).every(([name, value]) => Reflect.get(this.entry, name) === value)) return;
    this.entry = { ...this.entry, ...change };
    this.onChange();
    if (this.#isSaved) this.context.index.save(this.entry);
  }

  save(): void {
    if (!this.#isSaved) this.context.index.save(this.entry);
    this.#isSaved = true;
  }

  /** The chat keeps its id and its title. The original gets an id of its own, as it may be opened again. */
  moveTo(copyId: string, { sessionId, activeAt, isTitled }: StoredChat): void {
    const { index } = this.context;
    const left = { ...this.entry, id: randomUUID(), modelId: null, modeId: null, options: {}, activeAt };
    this.change({ sessionId: copyId, origin: { sessionId, activeAt }, isNamed: isTitled });
    this.save();
    index.save(left);
    [this.#stored, this.copy, this.source] = [null, null, OWN_SOURCE];
    this.moved.emit(sessionId);
  }

  /** The user has sent this. */
  noteMessage(text: string): void {
    const title = this.entry.title ?? (text.trim().split('\n', 1)[0]?.slice(0, TITLE_CHARS) || 'Image');
    this.change({ title, activeAt: Date.now() });
    this.save();
  }

  /** Hermes has titled the chat. */
  takeTitle(title: string): void {
    if (!this.entry.isNamed) this.change({ title });
  }

  /** The user chose the folder, or works in it. One that only Hermes's database names is not looked at on a share. */
  allowFolder(): void {
    if (this.entry.folder !== null) this.context.hermes.host.allow(this.entry.folder);
  }

  /** Its working folder as a full path on its host. */
  async fullFolder(signal: AbortSignal): Promise<string> {
    return expandHome(await this.context.hermes.host.facts(signal), this.entry.folder ?? '~');
  }

  async rowSource(): Promise<RowSource | null> {
    const { sessionId } = this.entry;
    if (sessionId === null) return null;
    const history = await this.context.hermes.history();
    return { pages: history.pages(sessionId), result: (ref, signal) => history.result(ref, signal) };
  }

  lookUp(signal: AbortSignal): Promise<void> {
    this.#lookedUp = this.#lookUp(signal);
    return this.#lookedUp;
  }

  /** Whether the chat goes on in a copy, once that has been looked up. The timeline reports a look-up that fails. */
  async needsCopy(): Promise<boolean> {
    if (!this.#stored) await this.#lookedUp.catch(() => undefined);
    return this.original !== null;
  }

  /** After 0.20 a session has no row until its first message to the model, which a chat of only commands never sent. */
  async wasNeverStored(signal: AbortSignal): Promise<boolean> {
    const { hermes, index } = this.context;
    const { id, sessionId } = this.entry;
    if (sessionId === null || sessionId === id || this.#stored || index.wasStored(id)) return false;
    return (await (await hermes.history()).chat(sessionId, signal)) === null;
  }

  /** The entry to work in, once its folder is known. Loading a session with another would overwrite the stored one. */
  async complete(signal: AbortSignal): Promise<ChatEntry> {
    const { sessionId, folder } = this.entry;
    if (sessionId !== null && folder === null) await this.#lookedUp.catch(() => this.lookUp(signal));
    this.allowFolder();
    return this.entry;
  }

  async #lookUp(signal: AbortSignal): Promise<void> {
    const { hermes, index } = this.context;
    const { home } = await hermes.install();
    const { sessionId } = this.entry;
    if (sessionId === null) return this.change({ home });
    const history = await hermes.history();
    const stored = await history.chat(sessionId, signal);
    const isMissed = !stored && (this.#stored !== null || index.wasStored(this.entry.id));
    const isDeleted = isMissed && (await history.missingPath(signal)) === null;
    const isForeign = stored && !stored.canContinue && !isSubagent(stored.source);
    const whyNot = isForeign ? await hermes.whyMissing('copies', signal).catch(messageOf) : undefined;
    if (this.entry.sessionId !== sessionId) return;
    this.isDeleted = isDeleted;
    if (whyNot !== this.copy?.whyNot) this.copy = whyNot === undefined ? null : { whyNot };
    this.#stored = stored ?? this.#stored;
    this.source = stored?.source ?? this.source;
    this.onChange();
    if (!stored) return;
    this.change({ home, title: titleOf(stored, this.entry), folder: this.entry.folder ?? stored.folder });
  }
}
