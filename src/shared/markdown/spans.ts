import { markdownLineEnding } from 'micromark-util-character';
import type { Code, Construct, State, TokenType } from 'micromark-util-types';

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    /** One line of a span. */
    spanLine: 'spanLine';
    /** Nothing is made of this token, so its characters are not drawn. */
    hidden: 'hidden';
  }
}

/** Where a piece of syntax that starts at an offset of the source ends, if one starts there. */
export type Measure = (offset: number) => number | undefined;

/** The match of a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

export function measureBy(pattern: RegExp, source: string): Measure {
  return (offset) => (matchAt(pattern, source, offset) ? pattern.lastIndex : undefined);
}

/**
 * Inline syntax that is told by looking around in the source. The parser asks only where it reads prose, so never in
 * code. A span that would run past the end of its paragraph or table cell is not one.
 */
export function span(type: TokenType, measure: Measure): Construct {
  return {
    tokenize(effects, ok, nok) {
      const end = measure(this.now().offset);
      if (end === undefined) return nok;
      const betweenLines: State = (code) => {
        if (this.now().offset >= end) {
          effects.exit(type);
          return ok(code);
        }
        if (code === null) return nok(code);
        if (!markdownLineEnding(code)) {
          effects.enter('spanLine');
          return inLine(code);
        }
        effects.enter('lineEnding');
        effects.consume(code);
        effects.exit('lineEnding');
        return betweenLines;
      };
      const inLine: State = (code) => {
        if (this.now().offset >= end || endsLine(code)) {
          effects.exit('spanLine');
          return betweenLines(code);
        }
        effects.consume(code);
        return inLine;
      };
      return (code) => {
        effects.enter(type);
        return betweenLines(code);
      };
    },
  };
}

/** Characters of one line that are text as they stand, whatever they would mean to Markdown. */
export function literal(measure: Measure): Construct {
  return {
    tokenize(effects, ok, nok) {
      const end = measure(this.now().offset);
      if (end === undefined) return nok;
      const inside: State = (code) => {
        if (this.now().offset >= end || endsLine(code)) {
          effects.exit('data');
          return ok(code);
        }
        effects.consume(code);
        return inside;
      };
      return (code) => {
        effects.enter('data');
        return inside(code);
      };
    },
  };
}

export function endsLine(code: Code): boolean {
  return code === null || markdownLineEnding(code);
}

/** The parser finds constructs by the code of their first character. */
export function startingWith(characters: string, ...constructs: Construct[]): Record<number, Construct[]> {
  return Object.fromEntries(characters.split('').map((character) => [character.charCodeAt(0), constructs]));
}
