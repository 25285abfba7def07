// Matching by a few letters, for the palette and the composer's menus. Letter case and accents do not count.
import fuzzysort from 'fuzzysort';

export interface Match {
  /** From 0 to 1. Letters that run together or start words score about twice as much as scattered ones. */
  score: number;
  /** Where the matched letters are in `composed(text)`. */
  marks: readonly number[];
}

/** macOS stores an accent, or a Hangul syllable, in several parts, and a keyboard types it as one. */
export function composed(text: string): string {
  return text.normalize('NFC');
}

/** Without letter case and accents. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

export function matchOf(query: string, text: string): Match | null {
  const found = fuzzysort.single(composed(query), composed(text));
  return found && { score: found.score, marks: found.indexes };
}

/** Best first, and otherwise in the given order. Beside a good match, those of scattered letters are only noise. */
export function bestFirst<Found extends { score: number }>(found: Found[]): Found[] {
  const sorted = found.toSorted((a, b) => b.score - a.score);
  const least = Math.min(1, sorted[0]?.score ?? 0) / 2;
  return sorted.filter(({ score }) => score >= least);
}

/** A path's last name, with the slash of a folder. */
export function lastName(path: string): string {
  return path.slice(path.lastIndexOf('/', path.length - 2) + 1);
}

/** The letters are marked in the path's last name, unless they fit the whole path better. */
export function matchOfPath(query: string, path: string): Match | null {
  const name = lastName(path);
  const inName = matchOf(query, name);
  const inPath = matchOf(query, path);
  if (!inName || (inPath && inPath.score > inName.score)) return inPath;
  const start = composed(path).length - composed(name).length;
  return { ...inName, marks: inName.marks.map((mark) => start + mark) };
}
