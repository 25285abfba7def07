import type { Turn } from '#shared/transcript/model';
import type { Entry } from './merge';

/** Marks the turns of a transcript that the model no longer has. */
export class ForgottenTurns {
  /** When the chat was last reset in a way that left the rows from before. */
  resetAt = 0;
  /** The turns that the present agent ran. It remembers them even if it could not store them. */
  readonly #inAgentMemory = new Set<string>();
  /** Keeps a marked turn's identity from one merge to the next. */
  readonly #marked = new WeakMap<Turn, Turn>();

  noteRunning(turnId: string): void {
    this.#inAgentMemory.add(turnId);
  }

  /** The agent has ended, or has read its rows again. */
  clearAgentMemory(exceptTurnId?: string): void {
    for (const id of this.#inAgentMemory) if (id !== exceptTurnId) this.#inAgentMemory.delete(id);
  }

  /** The entry's turn, with the mark if it needs one. Rows that could not be read are not taken for gone. */
  marked({ turn, record, link, lacksRows }: Entry, areRowsCurrent: boolean): Turn {
    const isInMemory = record?.state.type === 'never-stored' && this.#inAgentMemory.has(turn.id);
    const wasReset = (link?.at ?? Infinity) < this.resetAt && turn.parts.length > 0;
    if (!wasReset && (!lacksRows || isInMemory || !areRowsCurrent)) return turn;
    const marked = this.#marked.get(turn) ?? { ...turn, isForgotten: true };
    this.#marked.set(turn, marked);
    return marked;
  }
}
