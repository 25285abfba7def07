/** Parsers recurse once for each level of quote or list. No real text opens thirty on one line. */
export const TOO_DEEP = /^(?:[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){30,}/m;

/** One paragraph, list or table. Parsing more than this would hold up the window. */
const MAX_BLOCK_CHARS = 100_000;

/** Nested brackets and emphasis cost the parser the square of their number. */
const TOO_MANY_OPENERS = /[[(]{200}|(?:[*_]{1,3}[^\s*_]? ?){500}/;

export function isBeyondLimits(source: string): boolean {
  return source.length > MAX_BLOCK_CHARS || TOO_DEEP.test(source) || TOO_MANY_OPENERS.test(source);
}
