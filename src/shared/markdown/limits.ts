/** Parsers recurse once for each level of quote or list. No real text has thirty, on one line or by indenting. */
const TOO_DEEP =
  /^(?:(?:[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]\s]{1,99}\]:)){30,}|(?: {120}|\t{30})[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t])/gm;

/** One paragraph, list or table. Parsing more than this would hold up the window. */
export const MAX_BLOCK_CHARS = 100_000;

/** Nested brackets and emphasis cost the parser the square of their number. */
const TOO_MANY_OPENERS = /[[(]{200}|(?:[*_][^\s*_]? ?){500}/;

export function isBeyondLimits(source: string): boolean {
  return source.length > MAX_BLOCK_CHARS || source.search(TOO_DEEP) >= 0 || TOO_MANY_OPENERS.test(source);
}

/** A text of the same length that is safe to look for blocks in. It is never shown. */
export function withoutDeepNesting(text: string): string {
  return text.replace(TOO_DEEP, (marks) => 'x'.repeat(marks.length));
}
