import { parse, preprocess } from 'micromark';
import { subtokenize } from 'micromark-util-subtokenize';
import type { TokenType } from 'micromark-util-types';
import { formulas, unfinishedFormulas } from './formulas';
import { withoutDeepNesting } from './limits';
import { GFM_BLOCKS } from './parse';
import { matchAt } from './spans';

/** The first line of a top-level block. From here on, the text reads the same without what went before. */
export interface BlockStart {
  offset: number;
  isFence: boolean;
  /** No further text can join this block to the one before it, as `.` joins `2` to a list. */
  isFinal: boolean;
  /** Where the items of a list or the rows of a table begin, as far as their first lines are whole. */
  items: number[];
  /** What a run of those needs above it to read the same alone: the head of the table, and nothing for a list. */
  head: string;
}

const CONTINUED_BY_TEXT = new Set<TokenType>([
  'content',
  'table',
  'blockQuote',
  'listOrdered',
  'listUnordered',
  'gfmFootnoteDefinition',
]);
const BLOCKS = new Set<TokenType>([
  ...CONTINUED_BY_TEXT,
  'atxHeading',
  'setextHeading',
  'thematicBreak',
  'codeFenced',
  'codeIndented',
  'htmlFlow',
  'blockFormula',
  'unfinishedFormula',
]);

/** Whether a block depends on the one just above it: a table, for one, is more of a paragraph until its second line. */
function dependsOn(type: TokenType, above: TokenType, isAdjacent: boolean): boolean {
  // Right after a list or quote, the parser wrongly makes two blocks of one run of indented code.
  if (type === 'codeIndented') return above === type;
  if (!isAdjacent) return false;
  if (type === 'blockFormula' || type === 'unfinishedFormula') return CONTINUED_BY_TEXT.has(above);
  return above === 'content' && (type === 'table' || type === 'setextHeading' || type === 'content');
}

const AFTER_BLANK_LINE = /(?<=\n[ \t]*\n)/y;
const WHOLE_LINE = /[^\n]*\n/y;
const TABLE_HEAD = /[|\p{L}][^\n]*\n[^\n]*\n/uy;
const DECIDED_LINE = /\p{L}|[^\n]*\n/uy;

/** Runs only the first stage of the parser, which finds the blocks and leaves their prose unread. It may stop early, at a final start. */
export function blockStarts(text: string): BlockStart[] {
  const source = withoutDeepNesting(text).replace(/^\uFEFF/, 'x');
  const parser = parse({ extensions: [...GFM_BLOCKS, formulas(source), unfinishedFormulas(source)] });
  const events = parser.document().write(preprocess()(source, undefined, true));
  subtokenize(events);

  const starts: BlockStart[] = [];
  let depth = 0;
  let previous: TokenType | undefined;
  for (const [step, { type, start }] of events) {
    depth += step === 'enter' ? 1 : -1;
    if (step === 'exit') continue;
    const lineStart = (): number => source.lastIndexOf('\n', start.offset - 1) + 1;
    if (depth === 1 && BLOCKS.has(type)) {
      const offset = lineStart();
      const isAdjacent = offset === starts.at(-1)?.offset || !matchAt(AFTER_BLANK_LINE, source, offset);
      const isFinal = matchAt(DECIDED_LINE, source, offset) !== null;
      if (!previous || !dependsOn(type, previous, isAdjacent)) {
        starts.push({ offset, isFence: type === 'codeFenced', isFinal, items: [], head: '' });
        // After indented code the parser wrongly takes `2. item` for a paragraph, so the caller starts it afresh.
        if (previous === 'codeIndented') break;
      }
      const block = starts.at(-1);
      if (block && type === 'table') block.head = matchAt(TABLE_HEAD, source, offset)?.[0] ?? '';
      previous = type;
    }
    const isRow = type === 'tableRow' && depth === 3 && previous === 'table' && starts.at(-1)?.head;
    const isItem = type === 'listItemPrefix' && depth === 2;
    if ((isRow || isItem) && matchAt(WHOLE_LINE, source, start.offset)) starts.at(-1)?.items.push(lineStart());
    if (type === 'unfinishedFormula') break;
  }
  return starts;
}
