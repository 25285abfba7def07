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
  scope?: Scope;
  /** The last block also draws the text's footnotes, in this scope. */
  footer?: Scope;
}
