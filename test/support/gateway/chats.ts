// The chats that a daemon holds, and how an id leads to one.
import type { StateDb } from '../../../src/main/demo/state-db.ts';
import { Chat } from './chat.ts';
import { hexId, markLostTurns } from './ledger.ts';

const ADOPTED_SOURCES = ['local', 'cli', 'tui', 'gui', 'desktop', 'oneshot', 'tool', 'acp', 'claude-code', 'codex-cli'];

export class Chats {
  readonly #db: StateDb;
  readonly #held = new Map<string, Chat>();

  constructor(db: StateDb) {
    this.#db = db;
    markLostTurns(db.sqlite);
  }

  get areBusy() {
    return [...this.#held.values()].some(({ isBusy }) => isBusy);
  }

  create(cwd: string) {
    const id = `local-${hexId()}`;
    this.#db.create(id, cwd);
    return this.find(id)!;
  }

  fork(from: Chat, cwd: string) {
    if (from.isBusy) throw new Error('session_busy');
    const copy = this.create(cwd);
    const parent = from.tip;
    this.#db.replace(copy.id, this.#db.messages(parent));
    this.#db.set(copy.id, { parent_session_id: parent, model_config: JSON.stringify({ cwd, _branched_from: parent }) });
    return copy;
  }

  /** Takes any id of a chat's chain. A chat that began elsewhere is adopted, and keeps its id. */
  find(anyId: string) {
    const id = this.#firstId(anyId);
    if (!ADOPTED_SOURCES.includes(String(this.#db.sourceOf(id)))) return undefined;
    if (!this.#held.has(id)) {
      this.#db.unlessLocked(() => this.#db.set(id, { chat_id: id }));
      this.#held.set(id, new Chat(id, this.#db));
    }
    return this.#held.get(id);
  }

  #firstId(id: string): string {
    const sql = `SELECT parent.id FROM sessions child JOIN sessions parent ON parent.id = child.parent_session_id
      WHERE child.id = ? AND child.source <> 'subagent' AND (parent.end_reason = 'compression' OR child.chat_id <> child.id)`;
    const parent = this.#db.sqlite.prepare<[string], string>(sql).pluck().get(id);
    return parent ? this.#firstId(parent) : id;
  }
}
