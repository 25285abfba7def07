// What the palette lists, and in which order.
import { bestFirst, composed, type Match, matchOf } from '#shared/fuzzy';

export interface Entry {
  /** Unique in its list. */
  id: string;
  label: string;
  /** What kind of thing it is, or its keys. */
  aside?: string;
  detail?: string;
  /** Other words that find it. */
  alsoCalled?: string;
  /** Another name that counts as typed in full, such as a model's id. */
  fullName?: string;
  isCommand?: boolean;
  isCurrent?: boolean;
  whyNot?: string | null;
  /** Set where `go` refuses by itself, and adds what to do about it. */
  tellsRemedy?: boolean;
  go: () => void;
}

export type Ranked = Entry & Match;

const MAX_ENTRIES = 80;

/** Above any score of a match, so that a name which is typed in full comes first. */
const IN_FULL = 2;

/** What is found by its other words comes behind what is found by its name. */
const OTHER_WORDS_WEIGHT = 0.8;

/** Among many other words, scattered letters fit nearly anything. */
const OTHER_WORDS_LEAST = 0.5;

export function isInFull({ score }: Match): boolean {
  return score === IN_FULL;
}

/** Whether Enter may take it before all lists have come: it is typed in full, or is a command that starts as typed. */
export function isNoGuess(entry: Ranked, query: string): boolean {
  return isInFull(entry) || (entry.isCommand === true && bare(entry.label).startsWith(bare(query.trim())));
}

/** Among equals, and with nothing typed, the given order holds. */
export function rankEntries(entries: Entry[], query: string): Ranked[] {
  const typed = query.trim();
  const ranked = entries.flatMap((entry) => {
    const match = typed === '' ? { score: 0, marks: [] } : matchOfEntry(entry, typed);
    return match ? { ...entry, ...match } : [];
  });
  return bestFirst(ranked).filter(({ isCurrent }, index) => index < MAX_ENTRIES || isCurrent);
}

function matchOfEntry({ label, alsoCalled, fullName }: Entry, typed: string): Match | null {
  const byName = matchOf(typed, label);
  if ([label, fullName].some((name) => name !== undefined && bare(name) === bare(typed)))
    return { score: IN_FULL, marks: byName?.marks ?? [] };
  if (bare(label).startsWith(bare(typed))) return { score: 1, marks: byName?.marks ?? [] };
  const byOthers = alsoCalled ? matchOf(typed, `${label} ${alsoCalled}`) : null;
  if (!byOthers || byOthers.score < OTHER_WORDS_LEAST) return byName;
  const score = byOthers.score * OTHER_WORDS_WEIGHT;
  return byName && byName.score >= score ? byName : { score, marks: byOthers.marks };
}

function bare(name: string): string {
  return composed(name).toLowerCase().replace(/…$/, '');
}
