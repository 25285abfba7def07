import { Listeners } from '#shared/listeners';

/** On one server. Each Hermes process takes about 133 MB. */
const MAX_WORKING_AGENTS = 8;

export type Blocker = 'no-room' | 'other-window';

export interface Claim {
  serverId: string;
  sessionId: string | null;
}

/**
 * Which chats have an agent that is starting or working. All windows share one, since two of them can reach the same
 * Hermes, as this computer and over SSH, and a session must have one writer at a time.
 */
export class TurnSlots {
  readonly freed = new Listeners();
  readonly #held = new Map<object, () => Claim>();

  constructor(private readonly limit = MAX_WORKING_AGENTS) {}

  /** What keeps this chat from starting a turn now. */
  blocker(chat: object, { serverId, sessionId }: Claim): Blocker | null {
    if (this.#held.has(chat)) return null;
    const others = [...this.#held.values()].map((claim) => claim());
    if (sessionId !== null && others.some((other) => other.sessionId === sessionId)) return 'other-window';
    return others.filter((other) => other.serverId === serverId).length >= this.limit ? 'no-room' : null;
  }

  /** The claim is asked for anew each time, since a new chat gets its session in the middle of its first turn. */
  hold(chat: object, claim: () => Claim): void {
    this.#held.set(chat, claim);
  }

  release(chat: object): void {
    if (this.#held.delete(chat)) this.freed.emit();
  }
}
