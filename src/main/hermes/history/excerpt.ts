// The words around a search's matches. They are cut out in SQL, since a message can run to megabytes.

import { z } from 'zod';
import { parseJson } from '../json-text';
import { joined, sql, type Sql } from './sql';

/** How many characters a passage has, and how many of them come before its term. */
const LENGTH = 160;
const LEAD = 30;

/** Only this many of a query's terms get a passage, since a row has room for no more. */
const MAX_PASSAGES = 3;

/** How much of a term is looked for. Each letter beyond ASCII nests the SQL deeper, which an older SQLite limits. */
const PROBE_LENGTH = 12;

const passage = z.object({ text: z.string(), isCut: z.coerce.boolean() });

/** The text around the first match of one term. `isCut` is whether the message has more before it. */
export type Passage = z.infer<typeof passage>;

export const passagesColumn = z.string().transform(parseJson).pipe(z.array(passage));

export function hasTerm(text: string, term: string): boolean {
  return text.toLowerCase().includes(term.toLowerCase());
}

export function passagesIn(text: Sql, terms: string[]): Sql {
  const passages = terms.slice(0, MAX_PASSAGES).map((term) => {
    const probe = Array.from(term.toLowerCase()).slice(0, PROBE_LENGTH);
    const from = sql`max(1, instr(${lowerCased(text, probe)}, ${probe.join('')}) - ${LEAD})`;
    return sql`json_object('text', substr(${text}, ${from}, ${LENGTH}), 'isCut', ${from} > 1)`;
  });
  return sql`json_array(${joined(passages, ', ')})`;
}

/** SQLite's `lower` knows only ASCII, so the other letters that matter are replaced one by one. */
function lowerCased(text: Sql, letters: string[]): Sql {
  return [...new Set(letters)]
    .filter(
      (letter) => /\P{ASCII}/u.test(letter) && letter.toUpperCase() !== letter && letter.toUpperCase().length === 1,
    )
    .reduce((lower, letter) => sql`replace(${lower}, ${letter.toUpperCase()}, ${letter})`, sql`lower(${text})`);
}

export function passagesOf(text: string, terms: string[]): Passage[] {
  return terms.slice(0, MAX_PASSAGES).map((term) => {
    const from = Math.max(0, text.toLowerCase().indexOf(term.toLowerCase()) - LEAD);
    // The cut may fall inside a character.
    return { text: text.slice(from, from + LENGTH).replace(/\p{Surrogate}/gu, ''), isCut: from > 0 };
  });
}

/** One line: the first term's passage, and that of each other term which the line still lacks. */
export function excerptOf(passages: Passage[], terms: string[]): string {
  let line = '';
  for (const [place, { text, isCut }] of passages.entries()) {
    const term = terms[place] ?? '';
    if (place > 0 && (hasTerm(line, term) || !hasTerm(text, term))) continue;
    line += ` ${isCut || place > 0 ? '…' : ''}${text.trimStart()}`;
  }
  return line.replace(/\s+/g, ' ').trim();
}
