import { z } from 'zod';
import { FailureError, isFailure } from '#shared/failure';
import type { Host, QueryLane, Row, Statement } from '../../host/host';

/** What one database has. Hermes's own version number does not track every column. */
export interface Schema {
  sessions: Set<string>;
  messages: Set<string>;
  tables: Set<string>;
}

const PROBE: Statement[] = [
  { sql: "SELECT name FROM pragma_table_info('sessions')" },
  { sql: "SELECT name FROM pragma_table_info('messages')" },
  { sql: "SELECT name FROM sqlite_master WHERE type = 'table'" },
];

/** SQLite counts every change of the schema. */
const REVISION: Statement = { sql: 'SELECT schema_version AS revision FROM pragma_schema_version' };

/** Each further pass needs Hermes to create or migrate the file between two reads. */
const MAX_PROBES = 3;

/** Hermes's `state.db`, whose schema may change while it is read. */
export class StateDatabase {
  private probed: { schema: Schema; revision: unknown } | undefined;

  constructor(
    private readonly host: Host,
    readonly path: string,
  ) {}

  /** Runs the statements in one round trip. Where Hermes has made no database yet, there are no rows at all. */
  async read(build: (schema: Schema) => Statement[], signal: AbortSignal, lane?: QueryLane): Promise<Row[][]> {
    for (let pass = 1; ; pass++) {
      const known = this.probed;
      try {
        const probed = known ?? (await this.probe(signal, lane));
        if (!probed) return [];
        const [revision, ...rows] = await this.host.query(this.path, [REVISION, ...build(probed.schema)], signal, lane);
        if (revision?.[0]?.revision === probed.revision || pass === MAX_PROBES) return rows;
      } catch (error) {
        const missed = isFailure(error, 'not-found');
        if (missed && (await this.isMissing(signal))) return [];
        // Hermes may have created the file since the read missed it, or migrated it since the probe.
        const mayHaveChanged = missed || (known && isFailure(error, 'database'));
        if (!mayHaveChanged || pass === MAX_PROBES) throw error;
      }
      this.probed = undefined;
    }
  }

  async schema(signal: AbortSignal): Promise<Schema | undefined> {
    await this.read(() => [], signal);
    return this.probed?.schema;
  }

  async isMissing(signal: AbortSignal): Promise<boolean> {
    const [file] = await this.host.stat([this.path], signal);
    return !file;
  }

  private async probe(signal: AbortSignal, lane?: QueryLane): Promise<typeof this.probed> {
    const [revision, ...lists] = await this.host.query(this.path, [REVISION, ...PROBE], signal, lane);
    const names = (index: number): Set<string> => new Set(lists[index]?.map((row) => String(row.name)));
    const schema = { sessions: names(0), messages: names(1), tables: names(2) };
    // Hermes creates the file a moment before its tables.
    if ([...schema.tables].every((table) => table === 'schema_version' || table === 'sessions')) return undefined;
    if (!schema.sessions.has('source') || !schema.messages.has('role')) {
      throw new FailureError({
        kind: 'database',
        cause: `${this.path} has no chats as Hermes keeps them.`,
        remedy: 'Check the Hermes home and the profile.',
      });
    }
    this.probed = { schema, revision: revision?.[0]?.revision };
    return this.probed;
  }
}

export function parseRows<Shape>(shape: z.ZodType<Shape>, rows: Row[] = []): Shape[] {
  const parsed = z.array(shape).safeParse(rows);
  if (parsed.success) return parsed.data;
  throw new FailureError({
    kind: 'database',
    cause: 'Hermes has stored something in a form that Petasos does not know.',
    remedy: 'Update Petasos.',
    details: z.prettifyError(parsed.error),
  });
}

/** Text is read as bytes, since SQLite's text functions stop at the NUL that starts structured content. */
export const textBytes = z
  .instanceof(Uint8Array)
  .nullable()
  .transform((bytes) => (bytes ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : ''));
