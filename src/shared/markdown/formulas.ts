import type { Literal } from 'mdast';
import type { CompileContext, Extension as TreeExtension, Handle } from 'mdast-util-from-markdown';
import type { Construct, Extension, State, TokenizeContext, TokenType } from 'micromark-util-types';
import { endsLine, matchAt, type Measure, span, startingWith } from './spans';

/** Its value is the formula as it was written, with its marks. One that is not closed yet has no TeX. */
export interface Formula extends Literal {
  type: 'formula';
  tex: string | null;
  display: boolean;
}

declare module 'mdast' {
  interface PhrasingContentMap {
    formula: Formula;
  }
  interface RootContentMap {
    formula: Formula;
  }
}

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    inlineFormula: 'inlineFormula';
    blockFormula: 'blockFormula';
    unfinishedFormula: 'unfinishedFormula';
  }
}

/** How far a closing mark is looked for. It also bounds how much text a stray opening mark keeps unsettled. */
const MAX_CHARS = 4000;

/** Pandoc's rule, with no word or shell syntax beside the marks, which leaves `$5 and $10` and `$HOME/$USER` alone. */
const ONE_DOLLAR = /(?<![\w$])\$(?![\s,.;:)])((?:\\.|[^\\$`\n])+)(?<![\s/(-])\$(?![\w$({])/y;
const TWO_DOLLARS = /(?<![\w$])\$\$((?:\\[^]|[^\\$`])+)\$\$(?![\w$])/y;
const PARENTHESES = /(?<!\w)\\\(((?:\\[^()]|[^\\`])+)\\\)/y;
const BRACKETS = /(?<!\w)\\\[((?:\\[^[\]]|[^\\`])+)\\\]/y;

const TEX = /\\[a-z]|\S\^|_\{/i;
const OPERATOR = /[=+<>^_]/;
const WORD = /\p{L}\p{Ll}{2}(?!\p{L}*\()|\p{Lo}/u;
const PHRASE = /\p{L}{2}\s+\p{L}{2}|\p{Lo}/u;
const BOLD_OR_LINK = /\*\*|\]\(\S*\//;

const isPadded = (body: string): boolean => /^\s/.test(body) && /\s$/.test(body);

function isMathInDollars(body: string): boolean {
  return /\S/.test(body) && (TEX.test(body) || OPERATOR.test(body) || !PHRASE.test(body));
}

/** `\(` and `\[` are also CommonMark's escapes, so `\(optional\)` and `\[1\]` must stay text. */
function isMathInParentheses(body: string): boolean {
  if (TEX.test(body)) return true;
  return /[\p{L}\d]/u.test(body) && (!WORD.test(body) || (isPadded(body) && OPERATOR.test(body)));
}

function isMathInBrackets(body: string): boolean {
  return isMathInParentheses(body) && (TEX.test(body) || isPadded(body) || /[\w)] ?[=+] ?[\w(-]/.test(body));
}

const INLINE: [RegExp, (body: string) => boolean][] = [
  [ONE_DOLLAR, (body) => isMathInDollars(body) && !BOLD_OR_LINK.test(body)],
  // Restaurants are rated `$$ or $$`.
  [TWO_DOLLARS, (body) => isMathInDollars(body) && !/^\s\p{L}{2,}\s$/u.test(body)],
  [PARENTHESES, isMathInParentheses],
  [BRACKETS, isMathInBrackets],
];

function measureInline(source: string): Measure {
  return (offset) => {
    for (const [pattern, isMath] of INLINE) {
      const body = matchAt(pattern, source, offset)?.[1];
      if (body !== undefined && body.length <= MAX_CHARS && isMath(body)) return pattern.lastIndex;
    }
    return undefined;
  };
}

const BLOCK_OPENING = /\$\$(?!\$)|\\\[/y;
const BLOCK_END = /[.,;]?[ \t]*$/my;
/** Code, or the opening of the next formula. */
const NEVER_INSIDE = /`|~~~|(?<!\\)\\\[/;
const BLANK_LINE = /\n[ \t>]*\n/;

/** Whether the later lines of a formula leave the quote or list item that its first line is in. */
function leavesContainer(prefix: string, body: string): boolean {
  const quotes = (marks: string): number => marks.split('>').length - 1;
  const isInItem = /^(?!\s*>)../.test(prefix);
  return Array.from(body.matchAll(/\n([ \t>]*).?/g)).some(
    ([line, marks = '']) => quotes(marks) < quotes(prefix) || (isInItem && /^\n\S/.test(line)),
  );
}

/** Where a formula that starts a line ends. With no closing mark yet, that is the end of the source. */
function blockAt(source: string, offset: number): { end: number; closed: boolean } | undefined {
  const opening = matchAt(BLOCK_OPENING, source, offset)?.[0];
  if (opening === undefined) return undefined;
  const ahead = source.slice(offset + 2, offset + 2 + MAX_CHARS);
  const length = ahead.indexOf(opening === '$$' ? '$$' : '\\]');
  if (length < 0 && ahead.length === MAX_CHARS) return undefined;
  const body = length < 0 ? ahead : ahead.slice(0, length);
  if (NEVER_INSIDE.test(body) || (BLANK_LINE.test(body) && !/^[ \t]*\n/.test(body))) return undefined;
  const prefix = source.slice(source.lastIndexOf('\n', offset) + 1, offset);
  if (leavesContainer(prefix, length < 0 ? body.trimEnd() : `${body}$$`)) return undefined;
  if (length < 0) return { end: source.length, closed: false };
  // A stray mark must not take the prose between it and the next formula.
  const start = body.trimStart().split(BLANK_LINE, 1).join('');
  const isMath = isMathInDollars(start) && (opening === '$$' || isMathInBrackets(body));
  if (!isMath || !matchAt(BLOCK_END, source, offset + length + 4)) return undefined;
  return { end: BLOCK_END.lastIndex, closed: true };
}

/** A line that lacks the marks of the quote or list around the formula is not part of it. */
const nextLine: Construct = {
  partial: true,
  tokenize(effects, ok, nok) {
    return (code) => {
      effects.enter('lineEnding');
      effects.consume(code);
      effects.exit('lineEnding');
      return (next) => (this.parser.lazy[this.now().line] ? nok(next) : ok(next));
    };
  },
};

const DISPLAY_MARK = /\$\$|(?<!\\)\\[[\]]/;

/** Whether the paragraph that this line may interrupt is in a formula, whose opening mark ended an earlier line. */
function continuesFormula(context: TokenizeContext, source: string): boolean {
  const [step, paragraph] = (context.interrupt && context.events.findLast(([, { type }]) => type === 'content')) || [];
  if (step !== 'enter') return false;
  const pieces = source.slice(paragraph?.start.offset, context.now().offset).split(DISPLAY_MARK);
  const body = pieces.at(-1) ?? '';
  return pieces.length % 2 === 0 && body.length <= MAX_CHARS && /^[ \t]*\n[ \t>]*[^\s>]/.test(body);
}

/** There, a lone `=` or `-` underlines no heading. This is tried just before the underline, and never matches. */
function underlineSwitch(source: string): Construct {
  return {
    tokenize(_effects, _ok, nok) {
      this.parser.constructs.disable = { null: continuesFormula(this, source) ? ['setextUnderline'] : [] };
      return nok;
    },
  };
}

/** Like a code fence, it keeps its lines from being read as headings, lists and quotes. */
function block(type: TokenType, source: string, measure: Measure): Construct {
  return {
    concrete: true,
    tokenize(effects, ok, nok) {
      const end = measure(this.now().offset);
      if (end === undefined || continuesFormula(this, source)) return nok;
      if (this.interrupt) return ok;
      const finish: State = (code) => {
        effects.exit(type);
        return ok(code);
      };
      const betweenLines: State = (code) => {
        if (code === null || (endsLine(code) && this.now().offset >= end)) return finish(code);
        if (endsLine(code)) return effects.attempt(nextLine, betweenLines, finish)(code);
        effects.enter('spanLine');
        return inLine(code);
      };
      const inLine: State = (code) => {
        if (endsLine(code)) {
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

export function formulas(source: string): Extension {
  const measure: Measure = (offset) => {
    const found = blockAt(source, offset);
    return found?.closed ? found.end : undefined;
  };
  return {
    flow: {
      ...startingWith('$\\', block('blockFormula', source, measure)),
      ...startingWith('=-', underlineSwitch(source)),
    },
    text: startingWith('$\\', span('inlineFormula', measureInline(source))),
  };
}

/** Formulas that more text may yet close, or prove to be none. */
export function unfinishedFormulas(source: string): Extension {
  const measure: Measure = (offset) => (blockAt(source, offset)?.end === source.length ? source.length : undefined);
  return { flow: startingWith('$\\', block('unfinishedFormula', source, measure)) };
}

const MARKS = /^(?:\$\$?|\\[([])|(?:\$\$?|\\[)\]])(?=[.,;]?$)/g;

function addFormula(read: (written: string) => Pick<Formula, 'tex' | 'display'>): Handle {
  return function (this: CompileContext, token) {
    const value = this.sliceSerialize(token).trimEnd();
    this.enter({ type: 'formula', value, ...read(value) }, token);
  };
}

const texOf = (written: string): string => written.replace(MARKS, '').trim();

const close: Handle = function (token) {
  this.exit(token);
};

export const formulasInTree: TreeExtension = {
  enter: {
    inlineFormula: addFormula((written) => ({ tex: texOf(written), display: /^(?:\\\[|\$\$\s*\n)/.test(written) })),
    blockFormula: addFormula((written) => ({ tex: texOf(written), display: true })),
    unfinishedFormula: addFormula(() => ({ tex: null, display: true })),
  },
  exit: { inlineFormula: close, blockFormula: close, unfinishedFormula: close },
};
