/** A run of whole lines. */
export interface Piece {
  /** The index of its first line. */
  start: number;
  lines: string[];
}

/** Drawn at once, when it comes near the view. */
const PIECE_LINES = 100;

/** Each piece costs a little even far from the view, so a text of very many lines has longer ones. */
const MAX_PIECES = 1000;

/** Laying out a minified file's one line would take seconds, so such a line is cut into stretches. */
const STRETCH_CHARS = 10_000;

/** Highlighted at once, since a line's colours depend on the lines above it. */
const SECTION_LINES = { least: 1000, most: 2000 };

/** The line break that ends a text starts no further line. */
export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** A section ends before a line with no indent that follows an empty one, which is seldom in a comment or a string. */
export function sectionsOf(lines: string[]): Piece[] {
  const sections: Piece[] = [];
  for (let start = 0; start < lines.length;) {
    const limit = Math.min(start + SECTION_LINES.most, lines.length);
    let end = Math.min(start + SECTION_LINES.least, limit);
    while (end < limit && !(isEmpty(lines[end - 1]) && /^\S/.test(lines[end] ?? ''))) end++;
    sections.push({ start, lines: lines.slice(start, end) });
    start = end;
  }
  return sections;
}

/** It may still have its line end. */
function isEmpty(line: string | undefined): boolean {
  return line === '' || line === '\n' || line === '\r\n';
}

export function piecesOf({ start, lines }: Piece, linesInAll: number): Piece[] {
  const size = PIECE_LINES * Math.ceil(linesInAll / PIECE_LINES / MAX_PIECES);
  return Array.from({ length: Math.ceil(lines.length / size) }, (_piece, index) => ({
    start: start + index * size,
    lines: lines.slice(index * size, (index + 1) * size),
  }));
}

export function isVeryLong(line: string): boolean {
  return line.length > STRETCH_CHARS;
}

export function stretchesOf(line: string): string[] {
  return line.match(new RegExp(`[^]{1,${STRETCH_CHARS}}`, 'gu')) ?? [];
}
