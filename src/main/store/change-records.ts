import { z } from 'zod';
import { OMISSIONS } from '#shared/changes';
import type { Database } from './database';
import { jsonRow } from './json-row';
import { failureSchema } from './turn-schema';

const setSchema = z.object({
  id: z.string(),
  kind: z.enum(['turn', 'background']),
  turnId: z.string(),
  title: z.string(),
  folder: z.string(),
  startedAt: z.number(),
  isOpen: z.boolean(),
  isRewound: z.boolean(),
  before: z.string().nullable(),
  /** While the set is open, this is how far it had got when it was last looked at. */
  after: z.object({ snapshot: z.string(), at: z.number() }).nullable(),
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  failure: failureSchema.nullable(),
  caveats: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('other-chats'), titles: z.array(z.string()) }),
      z.object({ type: z.literal('late') }),
      z.object({ type: z.literal('backend'), name: z.string() }),
    ]),
  ),
  omitted: z.array(z.object({ path: z.string(), why: z.enum(OMISSIONS) })),
});

export type SetRecord = z.infer<typeof setSchema>;

const partSchema = z.object({
  /** The undo that took it back. */
  undoId: z.string(),
  setId: z.string(),
  path: z.string(),
  /** The file's key, and then its old one if it was renamed. */
  keys: z.tuple([z.string()], z.string()),
  version: z.string(),
  edits: z.array(z.number()).optional(),
  /** How many edits the file has, where they are all of its change: it kept its name and its mode. */
  editCount: z.number().optional(),
});

/** One file's change in one set, or some of its edits. */
export type UndonePart = z.infer<typeof partSchema>;

const undoSchema = z.object({
  id: z.string(),
  action: z.enum(['undo', 'redo']),
  folder: z.string(),
  /** Its chat's profile, if one was chosen. */
  profile: z.string().optional(),
  at: z.number(),
  /** What it did to the folder itself. */
  range: z.object({ before: z.string(), after: z.string() }),
  parts: z.array(partSchema),
  isFinished: z.boolean(),
  /** The folder once an undo that was cut short had been finished. By then `range` may be out of date. */
  finishedAs: z.string().optional(),
  /** The turn whose prompt told the model of it. */
  toldIn: z.string().nullable(),
});

/** An undo or a redo. It is on the disk before the first file is written. */
export type UndoRecord = z.infer<typeof undoSchema>;

type Table = 'change_sets' | 'undos';

/** One chat's sets of changes, and what was undone of them. Their snapshots lie on the chat's host. */
export class ChangeRecords {
  readonly #chat: [server: string, chatId: string];

  constructor(
    private readonly database: Database,
    server: string,
    chatId: string,
  ) {
    this.#chat = [server, chatId];
  }

  sets(): SetRecord[] {
    return this.#all('change_sets', setSchema);
  }

  undos(): UndoRecord[] {
    return this.#all('undos', undoSchema);
  }

  saveSet(set: SetRecord): void {
    this.#save('change_sets', set);
  }

  saveUndo(undo: UndoRecord): void {
    if (undo.isFinished) this.#save('undos', undo);
    else this.database.syncedTransaction(() => this.#save('undos', undo));
  }

  remove(table: Table, id: string): void {
    this.database.run(`DELETE FROM ${table} WHERE id = ?`, id);
  }

  /** Oldest first. A row that cannot be read is passed over, and stays as it is. */
  #all<Value>(table: Table, schema: z.ZodType<Value>): Value[] {
    const sql = `SELECT json FROM ${table} WHERE server = ? AND chat_id = ? AND json_valid(json) ORDER BY position`;
    return this.database.all(jsonRow(schema.nullable().catch(null)), sql, ...this.#chat).filter((row) => row !== null);
  }

  #save(table: Table, record: { id: string }): void {
    const sql = `INSERT INTO ${table} (id, server, chat_id, json) VALUES (?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET json = excluded.json`;
    this.database.run(sql, record.id, ...this.#chat, JSON.stringify(record));
  }
}

/** The chats of a profile on a server in which an undo or a redo was cut short. */
export function chatsWithUnfinishedUndo(database: Database, server: string, profile: string | undefined): string[] {
  const sql = "SELECT chat_id AS id FROM undos WHERE server = ? AND NOT is_finished AND json ->> 'profile' IS ?";
  return database.all(z.object({ id: z.string() }), sql, server, profile ?? null).map(({ id }) => id);
}
