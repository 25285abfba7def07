import { decodeString } from 'micromark-util-decode-string';
import type { Block } from './block';

const PIECE_LINES = 40;
const TAB_COLUMNS = 4;

/** Takes off as many columns as the fence is indented by. Of a tab that reaches further, the other columns stay. */
function withoutIndent(line: string, columns: number): string {
  const spaces = line.slice(0, columns).search(/[^ ]|$/);
  return spaces < columns && line[spaces] === '\t'
    ? ' '.repeat(TAB_COLUMNS - columns) + line.slice(spaces + 1)
    : line.slice(spaces);
}

/** Reads a top-level fenced code block by lines, with no parser, so that its length costs nothing. */
export class Fence {
  readonly #closing: RegExp;
  readonly #indent: number;
  readonly #language: string;
  readonly #pieces: string[] = [];
  /** The piece that is still growing. */
  #rest = '';

  constructor(openingLine: string) {
    const [, indent = '', marks = '', language = ''] = /^( *)(`+|~+)\s*(\S*)/.exec(openingLine) ?? [];
    this.#closing = new RegExp(`(?<=^|\\n) {0,3}${marks}+[ \\t]*(?:\\n|$)`);
    this.#indent = indent.length;
    this.#language = decodeString(language);
  }

  /** Gives the pieces that cannot change any more, how much of the text they took, and the piece that still can. */
  read(text: string): { settled: Block[]; length: number; open: Block | null } {
    const closing = this.#closing.exec(text);
    const body = text.slice(0, closing?.index);
    const lines = body === '' ? [] : body.replace(/\n$/, '').split('\n');
    const settled: Block[] = [];
    let length = 0;
    // One line more than a piece may yet prove to be the closing fence.
    while (lines.length > PIECE_LINES + 1) {
      const taken = lines.splice(0, PIECE_LINES);
      const piece = this.#piece(taken, false);
      this.#pieces.push(piece.source);
      settled.push(piece);
      length += taken.join('\n').length + 1;
    }
    const last = this.#piece(lines, true);
    this.#rest = last.source;
    if (!closing?.[0].endsWith('\n')) return { settled, length, open: last };
    return { settled: [...settled, last], length: closing.index + closing[0].length, open: null };
  }

  #piece(lines: string[], last: boolean): Block {
    const text = lines.map((line) => withoutIndent(line, this.#indent)).join('\n');
    const first = this.#pieces.length === 0;
    return { source: text, code: { language: this.#language, text, first, last, whole: this.#whole } };
  }

  readonly #whole = (): string => [...this.#pieces, this.#rest].join('\n');
}
