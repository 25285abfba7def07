import { Lexer } from 'marked';
import { TOO_DEEP } from './limits';

/** A run of lines of a fenced code block. A long block has several, so that a new line costs the same as the first. */
export interface CodePiece {
  language: string;
  text: string;
  first: boolean;
  last: boolean;
  /** The whole block's text, as far as it has come. */
  whole: () => string;
}

export interface Block {
  source: string;
  code?: CodePiece;
}

interface Fence {
  closing: RegExp;
  indent: RegExp;
  language: string;
  pieces: string[];
  /** The piece that is still growing. */
  rest: string;
}

const PIECE_LINES = 40;
const OPENING = /^( {0,3})(?:(`{3,})([^`\n]*)|(~{3,})([^\n]*))\n/;
const WEB_DEFINITION = /^ {0,3}(\[[^\]^][^\]]*\]):\s*<?https?:.*/;

/**
 * Gives a function that splits a growing text into top-level blocks. Only the end is read again, and a block that
 * has not changed is the same object as before.
 */
export function createSplitter(): (text: string) => readonly Block[] {
  let splitter = new Splitter();
  let seen = '';
  return (text) => {
    if (!text.startsWith(seen)) splitter = new Splitter();
    seen = text;
    return splitter.split(text);
  };
}

class Splitter {
  #settled: Block[] = [];
  #unsettled: Block[] = [];
  #offset = 0;
  #fence: Fence | null = null;

  split(text: string): Block[] {
    let open: Block[] | null = null;
    while (!open) {
      const tail = text.slice(this.#offset);
      open = this.#fence ? this.#readCode(tail, this.#fence) : this.#readProse(tail);
    }
    this.#unsettled = open.map((block) => this.#known(block));
    return withDefinitions([...this.#settled, ...this.#unsettled]);
  }

  /** Gives the blocks that may still change, or null where a code block begins. */
  #readProse(tail: string): Block[] | null {
    const sources = topLevelSources(tail);
    for (const [index, source] of sources.entries()) {
      const opening = OPENING.exec(source);
      if (opening) {
        this.#offset += opening[0].length;
        this.#fence = fenceOf(opening);
        return null;
      }
      // The last block can still turn out to belong to the one before it, as `1` does when it becomes `1. `.
      const beforeFence = sources.slice(index + 1).some((later) => OPENING.test(later));
      if (index >= sources.length - 2 && !beforeFence) return sources.slice(index).flatMap(proseBlock);
      this.#settled.push(...proseBlock(source).map((block) => this.#known(block)));
      this.#offset += source.length;
    }
    return [];
  }

  /** Gives the piece that may still change, or null once the block is closed. */
  #readCode(tail: string, fence: Fence): Block[] | null {
    const lines = tail.split('\n');
    const closedAt = lines.findIndex((line) => fence.closing.test(line));
    const body = closedAt < 0 ? lines.slice(0, lines.at(-1) === '' ? -1 : undefined) : lines.slice(0, closedAt);
    const consume = (count: number): void => {
      this.#offset += lines.splice(0, count).join('\n').length + 1;
    };
    // One line more than a piece may yet prove to be the closing fence.
    while (body.length > PIECE_LINES + 1) {
      const piece = codeBlock(fence, body.splice(0, PIECE_LINES), false);
      fence.pieces.push(piece.source);
      this.#settled.push(piece);
      consume(PIECE_LINES);
    }
    const piece = codeBlock(fence, body, true);
    fence.rest = piece.source;
    if (closedAt < 0 || lines.length === body.length + 1) return [piece];
    this.#settled.push(this.#known(piece));
    consume(body.length + 1);
    this.#fence = null;
    return null;
  }

  #known(block: Block): Block {
    const same = (old: Block): boolean => old.source === block.source && !old.code && !block.code;
    return this.#unsettled.find(same) ?? block;
  }
}

/** Slices of the text, each from the first line of one block to the first line of the next. */
function topLevelSources(text: string): string[] {
  const lines = text.split(/(?<=\n)/);
  const lexable = text.replaceAll('\r', '').replace(new RegExp(TOO_DEEP, 'gm'), '> ');
  const starts = new Set([0]);
  let line = 0;
  for (const { type, raw } of new Lexer({ gfm: true }).blockTokens(lexable, [])) {
    if (type !== 'space') starts.add(line);
    line += raw.split('\n').length - 1;
  }
  return [...starts].map((start, index, all) => lines.slice(start, all[index + 1]).join(''));
}

function proseBlock(source: string): Block[] {
  return source.trim() === '' ? [] : [{ source }];
}

function fenceOf([, indent = '', ticks, ticksInfo, tildes, tildesInfo]: RegExpExecArray): Fence {
  const marks = ticks ?? tildes ?? '';
  return {
    closing: new RegExp(`^ {0,3}${marks}+\\s*$`),
    indent: new RegExp(`^ {0,${indent.length}}`),
    language: (ticksInfo ?? tildesInfo ?? '').trim().split(/\s/, 1).join(''),
    pieces: [],
    rest: '',
  };
}

function codeBlock(fence: Fence, lines: string[], last: boolean): Block {
  const text = lines.map((line) => line.replace(fence.indent, '').replace(/\r$/, '')).join('\n');
  const whole = (): string => [...fence.pieces, fence.rest].join('\n');
  return { source: text, code: { language: fence.language, text, first: fence.pieces.length === 0, last, whole } };
}

const definitionsIn = new WeakMap<Block, RegExpExecArray | null>();
const completed = new WeakMap<Block, Block>();

/** Each block is parsed alone, so one that refers to a link defined elsewhere gets a copy of the definition. */
function withDefinitions(blocks: Block[]): Block[] {
  const definitions: RegExpExecArray[] = [];
  for (const block of blocks) {
    if (block.code || !block.source.startsWith('[')) continue;
    if (!definitionsIn.has(block)) definitionsIn.set(block, WEB_DEFINITION.exec(block.source));
    const definition = definitionsIn.get(block);
    if (definition) definitions.push(definition);
  }
  if (definitions.length === 0) return blocks;
  return blocks.map((block) => {
    if (block.code || definitionsIn.get(block)) return block;
    const words = block.source.toLowerCase();
    const used = definitions.filter(([, label = '']) => words.includes(label.toLowerCase()));
    if (used.length === 0) return block;
    const source = `${block.source}\n\n${used.map(([line]) => line).join('\n')}`;
    const known = completed.get(block);
    const result = known?.source === source ? known : { source };
    completed.set(block, result);
    return result;
  });
}
