import { stripVTControlCharacters } from 'node:util';

const COLOUR_CODE = /(\p{Cc}\[[\d;]*m)/u;

/** The page would draw other escapes as letters, such as a link's or the `(B` that `tput sgr0` prints. */
export function keepOnlyColours(printed: string): string {
  return printed
    .split(COLOUR_CODE)
    .map((piece, index) => (index % 2 === 1 ? piece : stripVTControlCharacters(piece)))
    .join('');
}
