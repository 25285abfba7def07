import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { z } from 'zod';
import type { Row, Statement } from '../host';

const value = z.union([
  z.string(),
  z.number(),
  z.null(),
  z.object({ blob: z.string() }).transform(({ blob }) => Buffer.from(blob, 'base64')),
  z.object({ infinity: z.number() }).transform(({ infinity }) => infinity * Infinity),
]);

const tables = z.array(z.object({ columns: z.array(z.string()), rows: z.array(z.array(value)) }));

export function encodeStatement({ sql, params = [] }: Statement): object {
  return {
    sql,
    params: params.map((param) =>
      param instanceof Uint8Array ? { blob: Buffer.from(param).toString('base64') } : param,
    ),
  };
}

export async function decodeRows(body: Buffer): Promise<Row[][]> {
  const text = (await promisify(inflate)(body)).toString();
  return tables
    .parse(JSON.parse(text))
    .map(({ columns, rows }) =>
      rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at] ?? null]))),
    );
}
