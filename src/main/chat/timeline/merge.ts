// The transcript is what happened, and Hermes's rows are what the model remembers. `merge` makes the first from our
// records and those rows. In these examples `a → A` is a prompt and its reply, and `a+b` is two prompts that Hermes
// joined into one row.
//
//   records                  rows                     transcript
//   a → A                    a → A, x → X             a → A, x → X              nobody watched x
//   a → A, /help → H         a → A, x → X             a → A, /help → H, x → X   a command is never stored
//   a → (stopped), b → B     a+b → B                  a → (stopped), b → B      a load joined them
//   b → B                    x+b → B                  x, b → B                  joined to one that nobody watched
//   a → Ha (cut)             a → Half done            a → Half done             the end came while we were away
//   a → A, b → B, a → A      a → A (the later time)   a → A and b → B, both marked forgotten, then a → A
import { PROMPT_JOINT } from '#main/hermes/prompt-paragraphs';
import { readStoredPrompt } from '#main/hermes/stored-prompt';
import type { RowLink, TurnRecord } from '#main/store/turn-records';
import { parseSlash } from '#shared/slash';
import type { Turn } from '#shared/transcript/model';
import { align, type Piece, piecesOf, placeOfAnchor } from './align';
import { completeTurn } from './complete-turn';
import { letters, openingOf, replyLetters } from './reply-letters';

export interface MergeInput {
  /** The newest records, and the newest stored turns. Both are in order. */
  records: TurnRecord[];
  stored: Turn[];
  hasEarlierRecords: boolean;
  hasEarlierRows: boolean;
}

/** One turn of the transcript. It has a `record` if it was watched or copied, and a `link` if it has rows. */
export interface Entry {
  turn: Turn;
  record?: TurnRecord;
  link?: RowLink;
  /** Whether a reply that the user saw is missing from the rows. */
  lacksRows?: boolean;
}

export function merge(input: MergeInput): Entry[] {
  const { records, stored, hasEarlierRecords, hasEarlierRows } = input;
  const pieces = piecesOf(stored);
  const matches = new Map(align(records, stored, pieces, hasEarlierRows).map((match) => [match.record, match]));
  const nextStarts = [...matches.values()].map(({ start }) => start).reverse();
  const entries: Entry[] = [];
  let drawn = 0;
  const drawRowsUntil = (end: number): void => {
    for (const entry of unwatched(pieces.slice(drawn, end), drawn)) entries.push(entry);
    drawn = Math.max(drawn, end);
  };

  for (const record of records) {
    const match = matches.get(record);
    const last = match && pieces[match.end - 1];
    const start = match?.start ?? startOfUnmatched(record, input, pieces, drawn, nextStarts.at(-1) ?? pieces.length);
    // Where one list has been read further back than the other, the transcript begins where both have been.
    if (!match && start === 0 && hasEarlierRows) continue;
    if (hasEarlierRecords && record === records[0]) drawn = start;
    drawRowsUntil(start);
    if (match && last) {
      nextStarts.pop();
      drawn = match.end;
      entries.push(watched(record, last));
    } else {
      entries.push({ turn: record.turn, record, lacksRows: shouldHaveRows(record) });
    }
  }
  drawRowsUntil(pieces.length);
  return entries
    .filter((entry, index) => !repeatsNeighbour(entry, entries, index))
    .map((entry) => withoutKnownEnd(entry, entries));
}

/** A compaction can keep the end of a turn and erase its prompt. Where we have that turn, only the summary is new. */
function withoutKnownEnd(entry: Entry, entries: Entry[]): Entry {
  const { turn, record } = entry;
  if (record || turn.prompt || turn.parts[0]?.type !== 'summary') return entry;
  const isKnown = entries.some((other) => other.lacksRows && replyLetters(other.turn).endsWith(replyLetters(turn)));
  return isKnown ? { ...entry, turn: { ...turn, parts: turn.parts.filter(({ type }) => type === 'summary') } } : entry;
}

function linkTo({ stored, isLast }: Piece): RowLink {
  return { at: stored.startedAt, key: stored.id, opening: isLast ? openingOf(stored) : '' };
}

function watched(record: TurnRecord, last: Piece): Entry {
  const link = linkTo(last);
  if (!last.isLast) return { turn: record.turn, record, link };
  // A compaction can keep a turn's prompt, and put its summary where the reply was.
  const wasSummarised = link.opening === '' && last.stored.parts.some(({ type }) => type === 'summary');
  return {
    turn: completeTurn(record.turn, last.stored),
    record,
    link,
    lacksRows: wasSummarised && shouldHaveRows(record),
  };
}

/** The turns that these pieces make up. `offset` is the index of the first, which keeps the ids of part turns apart. */
function unwatched(pieces: Piece[], offset: number): Entry[] {
  return [...Map.groupBy(pieces, ({ place }) => place).values()].flatMap((run): Entry[] => {
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) return [];
    const { stored } = last;
    if (first.isFirst && last.isLast) return [{ turn: stored, link: linkTo(last) }];
    const prompt = readStoredPrompt(run.map(({ text }) => text).join(PROMPT_JOINT));
    const rest = last.isLast ? {} : { id: `${stored.id}:${first.isFirst ? 0 : offset}`, parts: [] };
    return [{ turn: { ...stored, prompt, ...rest }, link: linkTo(last) }];
  });
}

/** Where a record with no rows stands, between the pieces `from` and `until` that its neighbours leave free. */
function startOfUnmatched(
  { turn, state }: TurnRecord,
  { stored, hasEarlierRows }: MergeInput,
  pieces: Piece[],
  from: number,
  until: number,
): number {
  if (state.type === 'running') return until;
  const anchor = state.type === 'settled' ? null : placeOfAnchor(state.after, stored, hasEarlierRows);
  const mark = state.type === 'settled' ? state.link : state.after;
  const time = (typeof mark === 'string' ? null : mark.at) ?? turn.startedAt;
  const isLater = (piece: Piece): boolean => (anchor === null ? piece.stored.startedAt > time : piece.place > anchor);
  const later = pieces.slice(from, until).findIndex(isLater);
  return later < 0 ? until : from + later;
}

function shouldHaveRows({ turn, state }: TurnRecord): boolean {
  if (!turn.prompt || turn.parts.length === 0) return false;
  return (
    state.type === 'settled' || (state.type === 'never-stored' && !parseSlash(turn.prompt.sentAs ?? turn.prompt.text))
  );
}

/** Two things reach us in one turn and are stored as another. Each is drawn once. */
function repeatsNeighbour({ turn, record, link }: Entry, entries: Entry[], index: number): boolean {
  // A report that came with no prompt, and that Hermes stored under a prompt of its own making.
  if (record && !link && !turn.prompt && replyLetters(turn) !== '') {
    return entries
      .slice(Math.max(0, index - 1), index + 3)
      .some((near) => near.link && replyLetters(near.turn).endsWith(replyLetters(turn)));
  }
  // Guidance that crossed the end of its turn, and ran as a prompt.
  const before = entries[index - 1];
  if (record || !before?.record || !turn.prompt) return false;
  const words = letters(turn.prompt.text);
  return (
    before.turn.parts.some((part) => part.type === 'guidance' && letters(part.text) === words) &&
    replyLetters(before.turn).endsWith(replyLetters(turn))
  );
}
