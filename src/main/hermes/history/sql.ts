import type { SqlValue, Statement } from '../../host/host';

/** A piece of SQL with its values, which never enter its text. */
export class Sql implements Statement {
  constructor(
    readonly sql: string,
    readonly params: SqlValue[] = [],
  ) {}
}

export function sql(texts: TemplateStringsArray, ...values: (Sql | SqlValue)[]): Sql {
  const pieces = values.map((value) => (value instanceof Sql ? value : new Sql('?', [value])));
  return new Sql(
    texts.map((text, index) => text + (pieces[index]?.sql ?? '')).join(''),
    pieces.flatMap((piece) => piece.params),
  );
}

export function joined(pieces: Sql[], separator: string): Sql {
  return new Sql(
    pieces.map((piece) => piece.sql).join(separator),
    pieces.flatMap((piece) => piece.params),
  );
}

/** The right side of an `IN`, as one value, since an older SQLite takes at most 999. */
export function anyOf(values: (string | number)[]): Sql {
  return sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
}

/** A column that only some releases have. */
export function optional(columns: Set<string>, qualified: string, otherwise = 'NULL'): Sql {
  return new Sql(columns.has(qualified.slice(qualified.indexOf('.') + 1)) ? qualified : otherwise);
}

export function firstBytes(text: Sql, limit: number): Sql {
  return sql`substr(CAST(${text} AS BLOB), 1, ${limit})`;
}

export function byteLength(text: Sql): Sql {
  return sql`coalesce(length(CAST(${text} AS BLOB)), 0)`;
}

/** SQLite's JSON functions fail the whole statement on one malformed value. */
export function validJson(text: Sql): Sql {
  return sql`CASE WHEN json_valid(${text}) THEN ${text} END`;
}
