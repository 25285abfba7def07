import type { Span } from '../markdown/highlight-worker';

/** Cuts the spans of a text at its line breaks. */
export function spansByLine(spans: Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const [text, color] of spans) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (piece !== '') lines.at(-1)?.push([piece, color]);
    }
  }
  return lines;
}
