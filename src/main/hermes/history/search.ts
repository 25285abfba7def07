import { z } from 'zod';
import { isFailure } from '#shared/failure';
import { searchTerms } from '#shared/search-terms';
import type { SearchHit, StoredChat } from '#shared/sessions';
import { readStoredPrompt } from '../stored-prompt';
import { readChains } from './chats';
import { parseRows, type Schema, type StateDatabase } from './database';
import { excerptOf, hasTerm, type Passage, passagesColumn, passagesIn, passagesOf } from './excerpt';
import { ABRIDGED_TEXT, HAS_ADDED_TEXT, isShown, kindOf, TEXT } from './message-sql';
import { joined, Sql, sql } from './sql';
import { contains } from './text-pattern';
import { STEER, steerWords } from './typed-rows';

const MAX_HITS = 50;

/** A statement cannot be interrupted, so each looks at no more than this many matches, or this many ids. */
const MATCHES_A_STEP = 500;
const IDS_A_STEP = 20_000;

/** Where the word index has answered and only reading the rows could find more, this many steps of them are read. */
const STEPS_BESIDE_WORD_INDEX = 5;

/** The word index splits at spaces and punctuation, so it cannot find words within these scripts. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const matchRow = z.object({
  row: z.number().nullable(),
  sessionId: z.string(),
  at: z.number().nullish(),
  passages: passagesColumn,
  /** Set where Hermes may have added text to a prompt, which the excerpt is then to leave out. */
  storedPrompt: z.string().nullish(),
  kind: z.string().nullish(),
});

/** Where one pass over the messages looks: at the matches of an index, or at the newest rows themselves. */
type Source = { table: Sql; match: string } | { steps: number };

/**
 * Chats whose title or messages hold every word of the query. Titles come first, then the newest messages in which a
 * word begins so, then those that have it inside a longer run, as `redis` is in `請檢查redis連線`.
 */
export async function searchChats(database: StateDatabase, query: string, signal: AbortSignal): Promise<SearchHit[]> {
  const terms = searchTerms(query);
  const schema = terms.length > 0 && (await database.schema(signal));
  if (!schema) return [];
  const hits = new Map<string, SearchHit>();
  const search = (source: Source, withTitles: boolean): Promise<void> =>
    collect(database, { terms, source, withTitles }, hits, signal);

  const words = wordIndex(schema, terms);
  const trigrams = trigramIndex(schema, terms);
  const rows = { steps: words ? STEPS_BESIDE_WORD_INDEX : Infinity };
  if (words) await search(words, true);
  // The SQLite that reads the file on a server can be older than Hermes's, and lack the trigram tokenizer.
  await search(trigrams ?? rows, !words).catch((error: unknown) =>
    trigrams && isFailure(error, 'database') ? search(rows, !words) : Promise.reject(error),
  );
  return [...hits.values()].slice(0, MAX_HITS);
}

export async function searchTitles(database: StateDatabase, query: string, signal: AbortSignal): Promise<StoredChat[]> {
  const terms = searchTerms(query);
  if (terms.length === 0) return [];
  const [rows] = await database.read(() => [inTitles(terms)], signal, 'scan');
  const ids = parseRows(matchRow, rows).map(({ sessionId }) => sessionId);
  const chains = await readChains(database, ids, signal, 'scan');
  return [...new Set(ids.flatMap((id) => chains.get(id) ?? []))]
    .filter(({ activeId, isHidden }) => activeId !== null && !isHidden)
    .map(({ chat }) => chat);
}

/** Adds to `hits` until there are enough. */
async function collect(
  database: StateDatabase,
  { terms, source, withTitles }: { terms: string[]; source: Source; withTitles: boolean },
  hits: Map<string, SearchHit>,
  signal: AbortSignal,
): Promise<void> {
  const steps = 'steps' in source ? source.steps : Infinity;
  let below = Number.MAX_SAFE_INTEGER;
  for (let done = 0; done < steps && hits.size < MAX_HITS; done++) {
    const [floor, messages = [], titles = []] = await database.read(
      (schema) => [...step(schema, terms, source, below), ...(withTitles && done === 0 ? [inTitles(terms)] : [])],
      signal,
      'scan',
    );
    const matches = parseRows(matchRow, [...titles, ...messages]);
    const chains = await readChains(
      database,
      matches.map(({ sessionId }) => sessionId),
      signal,
      'scan',
    );
    for (const match of matches) {
      const { sessionId, row, at, storedPrompt, kind } = match;
      const said = storedPrompt && kind === STEER ? steerWords(storedPrompt) : storedPrompt;
      const passages = typeof said === 'string' ? promptPassages(said, terms, match.passages) : match.passages;
      if (passages === null) continue;
      const chain = chains.get(sessionId);
      if (!chain?.activeId || chain.isHidden || hits.get(chain.chat.sessionId)?.row) continue;
      hits.set(chain.chat.sessionId, {
        chat: chain.chat,
        row,
        at: at ? Math.round(at * 1000) : chain.chat.activeAt,
        excerpt: excerptOf(passages, terms),
      });
    }
    const next = floor?.[0]?.below;
    if (typeof next !== 'number') break;
    below = next;
  }
}

/** Null where the match lies in text that no transcript shows. `whole` serves for a prompt that has no words. */
function promptPassages(stored: string, terms: string[], whole: Passage[]): Passage[] | null {
  const prompt = readStoredPrompt(stored);
  if (!prompt) return null;
  if (prompt.sentAs === undefined && !terms.every((term) => hasTerm(prompt.text, term))) return null;
  return prompt.text === '' ? whole : passagesOf(prompt.text, terms);
}

function containsAll(text: Sql, terms: string[]): Sql {
  return joined([sql`1`, ...terms.map((term) => contains(text, term))], ' AND ');
}

function inTitles(terms: string[]): Sql {
  return sql`SELECT NULL AS row, id AS sessionId, '[]' AS passages FROM sessions
    WHERE rowid IN (SELECT rowid FROM sessions WHERE title IS NOT NULL AND ${containsAll(sql`title`, terms)})
    ORDER BY started_at DESC LIMIT ${MAX_HITS}`;
}

/**
 * Two statements: where the next step starts, if there is one, and this step's newest match in each session. A prompt
 * with added text may turn out to be no match, so each of those comes besides.
 */
function step(schema: Schema, terms: string[], source: Source, below: number): Sql[] {
  const index = 'table' in source ? source : null;
  const kind = kindOf(schema);
  const top = sql`min(${below}, (SELECT max(id) + 1 FROM messages))`;
  const candidates = index
    ? sql`SELECT rowid AS id FROM ${index.table} WHERE ${index.table} MATCH ${index.match} AND rowid < ${below}
        ORDER BY rowid DESC LIMIT ${MATCHES_A_STEP}`
    : sql`SELECT id FROM messages WHERE id < ${below} AND id >= ${top} - ${IDS_A_STEP}`;
  const floor = index
    ? sql`SELECT min(id) AS below FROM (${candidates}) HAVING count(*) = ${MATCHES_A_STEP}`
    : sql`SELECT max(id) + 1 AS below FROM messages WHERE id < ${top} - ${IDS_A_STEP}`;
  // The index also holds the JSON of tool calls and drops punctuation, so each match is checked against the text itself.
  // Planner hint: `CROSS JOIN` reads only the candidates' rows.
  return [
    sql`SELECT (${floor}) AS below`,
    sql`SELECT row, sessionId, at, storedPrompt, kind,
        ${passagesIn(sql`words`, terms)} AS passages
      FROM (SELECT max(m.id) AS row, m.session_id AS sessionId, m.timestamp AS at, ${TEXT} AS words, ${kind} AS kind,
          CASE WHEN ${kind} = ${STEER} OR ${HAS_ADDED_TEXT} THEN ${ABRIDGED_TEXT} END AS storedPrompt
        FROM (${candidates}) AS found CROSS JOIN messages m ON m.id = found.id
        WHERE m.role != 'tool' AND ${containsAll(TEXT, terms)} AND ${isShown(schema)}
          AND (kind IS NULL OR kind = ${STEER})
        GROUP BY m.session_id, storedPrompt)
      ORDER BY row DESC`,
  ];
}

const quoted = (term: string): string => `"${term.replaceAll('"', '""')}"`;

function wordIndex({ tables }: Schema, terms: string[]): Source | null {
  const words = terms.filter((term) => /^[^\p{L}\p{N}]*[\p{L}\p{N}]/u.test(term) && !UNSPACED.test(term));
  if (words.length === 0 || !tables.has('messages_fts')) return null;
  return { table: new Sql('messages_fts'), match: words.map((word) => `${quoted(word)}*`).join(' ') };
}

/** From Hermes 0.12. It finds any run of three characters or more. */
function trigramIndex({ tables }: Schema, terms: string[]): Source | null {
  const runs = terms.filter((term) => Array.from(term).length >= 3);
  if (runs.length === 0 || !tables.has('messages_fts_trigram')) return null;
  return { table: new Sql('messages_fts_trigram'), match: runs.map(quoted).join(' ') };
}
