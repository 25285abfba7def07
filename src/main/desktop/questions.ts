import { randomUUID } from 'node:crypto';
import { safeStorage } from 'electron';
import { thisPlatform } from '#main/host/this-platform';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import type { LinkView } from '#shared/ipc/servers';
import type { LinkQuestion } from '#shared/link';
import { Listeners } from '#shared/listeners';
import type { Platform } from '#shared/platform';
import { reallyEncrypts } from './conventions';
import { keptSecrets } from './kept-secrets';

/** What a connection asks of the user in one window: whether to trust a host key, and its secrets. */
export class Questions {
  readonly changed = new Listeners();
  banner: string | null = null;
  readonly notices = new Set<string>();
  #waiting: { question: NonNullable<LinkView['question']>; resolve: (answer: string | null) => void }[] = [];
  readonly #secrets: Kept<Record<string, string>>;

  constructor(
    store: Store,
    private readonly platform: Platform = thisPlatform,
  ) {
    this.#secrets = keptSecrets(store);
  }

  get current(): LinkView['question'] {
    return this.#waiting[0]?.question ?? null;
  }

  showBanner(banner: string | null): void {
    this.banner = banner;
    this.changed.emit();
  }

  showNotice(notice: string): void {
    this.notices.add(notice);
    this.changed.emit();
  }

  async ask(asked: LinkQuestion, signal: AbortSignal): Promise<string | null> {
    const canStore = asked.type === 'secret' && asked.storable && reallyEncrypts(this.platform, safeStorage);
    const stored = canStore && !asked.again ? this.#recall(asked.id) : null;
    if (stored !== null) return stored;
    const question = { ...asked, asking: randomUUID(), canStore };
    return new Promise((resolve) => {
      this.#waiting.push({ question, resolve });
      signal.addEventListener('abort', () => this.answer(question.asking, null, false));
      this.changed.emit();
    });
  }

  answer(asking: string, answer: string | null, store: boolean): void {
    const answered = this.#waiting.find(({ question }) => question.asking === asking);
    if (!answered) return;
    this.#waiting = this.#waiting.filter((other) => other !== answered);
    answered.resolve(answer);
    this.changed.emit();
    const { question } = answered;
    if (store && answer !== null && question.type === 'secret' && question.canStore) {
      // Electron 41 has only the synchronous calls. 45 deprecates them, and its new ones read what these wrote.
      this.#secrets.set({
        ...this.#secrets.get(),
        [question.id]: safeStorage.encryptString(answer).toString('base64'),
      });
    }
  }

  /** Null also where the keyring has changed since, in which case the user is asked again. */
  #recall(id: string): string | null {
    const sealed = this.#secrets.get()[id];
    try {
      return sealed ? safeStorage.decryptString(Buffer.from(sealed, 'base64')) : null;
    } catch {
      return null;
    }
  }
}
