import { searchTerms } from '#shared/search-terms';

export interface Piece {
  text: string;
  isMatch: boolean;
}

/** How much stays on each side of a match, in Latin letters' widths, so that every match fits in a row. */
const CONTEXT_WIDTH = 20;

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/u;

/** The text in pieces, cut at each place where a word of the query stands, in either case. */
export function splitAtMatches(text: string, query: string): Piece[] {
  const terms = searchTerms(query).toSorted((a, b) => b.length - a.length);
  if (terms.length === 0) return [{ text, isMatch: false }];
  const anyTerm = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return text
    .split(new RegExp(`(${anyTerm})`, 'iu'))
    .map((piece, place) => ({ text: piece, isMatch: place % 2 === 1 }))
    .filter((piece) => piece.text !== '');
}

/** Shortens what stands before and between the matches. What follows the last is left for the row to clip. */
export function drawnTogether(pieces: Piece[]): Piece[] {
  return pieces.map((piece, place) => {
    if (piece.isMatch || place === pieces.length - 1) return piece;
    const letters = Array.from(piece.text);
    const head = place === 0 ? 0 : countWithin(letters);
    const tail = countWithin(letters.toReversed());
    if (head + tail + 1 >= letters.length) return piece;
    // A word that the cut goes through is left out whole.
    const before = letters
      .slice(0, head)
      .join('')
      .replace(/(?<=\s)\S*$/, '');
    const after = letters
      .slice(-tail)
      .join('')
      .replace(/^\S*\s(?=\S)/, '');
    return { text: `${before}…${place === 0 ? '' : ' '}${after}`, isMatch: false };
  });
}

function countWithin(letters: string[]): number {
  let width = 0;
  const beyond = letters.findIndex((letter) => (width += WIDE.test(letter) ? 2 : 1) > CONTEXT_WIDTH);
  return beyond < 0 ? letters.length : beyond;
}
