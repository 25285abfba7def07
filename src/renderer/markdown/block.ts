import type { Definition, FootnoteDefinition } from 'mdast';

/** A run of lines of a fenced code block. A long block has several, so that a new line costs the same as the first. */
export interface CodePiece {
  language: string;
  text: string;
  first: boolean;
  last: boolean;
  /** The whole block's text, as far as it has come. */
  whole: () => string;
}

/** What a block needs to know of the rest of its text. */
export interface Scope {
  /** The definitions that it may refer to. */
  links: Definition[];
  footnotes: FootnoteDefinition[];
  /** The footnotes cited above it, in order, which decides their numbers. */
  cited: string[];
  /** The identifiers of its own definitions that are drawn as the sentences they are. */
  sentences: string[];
}

export interface Block {
  source: string;
  code?: CodePiece;
  /**
   * A long list or table, in runs that each parse alone, so that only the last is parsed again as it grows. Each run
   * ends with the first line of the next, which shows whether an empty line lies between them.
   */
  runs?: Block[];
  scope?: Scope;
  /** The last block also draws the text's footnotes, in this scope. */
  footer?: Scope;
}
