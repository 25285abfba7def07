import { MAX_BLOCK_CHARS } from '#shared/markdown/limits';
import { type BlockStart, blockStarts } from '#shared/markdown/outline';
import { normalize } from '#shared/markdown/parse';
import type { Block } from './block';
import { Fence } from './fence';
import { withScopes } from './scopes';

export type { Block } from './block';

/** The parser slows down on a long text, so it is given this much at a time, or more if one block needs it. */
const WINDOW_CHARS = 2000;

/** A run of a long list or table has at least this much. */
const RUN_CHARS = 300;

/** Once a line has come to its first word, more words on it cannot begin a block, unless they end a formula. */
const LINE_WITH_WORD = /^[ \t>*+|#\d.)-]*\p{L}/u;
const FORMULA_MARK = /\$\$|\\\[/;

/** The first window ends here, since what follows a fence is not read by the parser. */
const FENCE_LINE = /^ {0,3}(?:```|~~~).*\n/m;

/**
 * Gives a function that splits a growing text into top-level blocks. Only the end is read again, and a block that
 * has not changed is the same object as before.
 */
export function createSplitter(): (text: string) => readonly Block[] {
  let splitter = new Splitter();
  let seen = '';
  return (text) => {
    if (!text.startsWith(seen)) [splitter, seen] = [new Splitter(), ''];
    // With the character before it, a chunk is neither the start of the text nor the second half of a CRLF.
    const before = seen.slice(-1);
    const added = normalize(text.slice(seen.length - before.length)).slice(normalize(before).length);
    seen = text;
    return withScopes(splitter.add(added));
  };
}

class Splitter {
  readonly #settled: Block[] = [];
  #unsettled: Block[] = [];
  /** The text that is in no settled block. */
  #tail = '';
  #fence: Fence | null = null;
  #isOversized = false;
  /** The start of a long list or table whose end is in the tail, which then begins with a copy of the head. */
  #front: { source: string; runs: Block[]; head: string } | null = null;

  add(text: string): Block[] {
    const addsOnlyWords = this.#addsOnlyWords(text);
    this.#tail += text;
    let open: Block[] | null = addsOnlyWords ? [{ source: this.#tail }] : null;
    while (!open) {
      if (this.#fence) open = this.#readCode(this.#fence);
      else open = this.#isOversized ? this.#readOversized() : this.#readProse();
    }
    this.#unsettled = open.map((block, index) => this.#known(index === 0 ? this.#withFront(block) : block));
    return [...this.#settled, ...this.#unsettled];
  }

  #addsOnlyWords(text: string): boolean {
    const tail = this.#tail;
    if (
      this.#fence ||
      this.#unsettled.length !== 1 ||
      text.includes('\n') ||
      tail.length + text.length >= MAX_BLOCK_CHARS
    )
      return false;
    return LINE_WITH_WORD.test(tail.slice(tail.lastIndexOf('\n') + 1)) && !FORMULA_MARK.test(tail);
  }

  /** Like the other readers, this gives the blocks that may still change, or null if there is more to read. */
  #readProse(): Block[] | null {
    const tail = this.#tail;
    const fenceLine = FENCE_LINE.exec(tail.slice(0, WINDOW_CHARS));
    let size = fenceLine ? fenceLine.index + fenceLine[0].length : WINDOW_CHARS;
    for (; ; size = Math.min(Math.max(size * 2, WINDOW_CHARS), MAX_BLOCK_CHARS)) {
      const window = tail.slice(0, size);
      const starts = blockStarts(window);
      const blocks = starts.map(({ offset }, index) => ({ source: window.slice(offset, starts[index + 1]?.offset) }));
      const fenceAt = starts.findIndex(({ isFence, isFinal }) => isFence && isFinal);
      const count = fenceAt >= 0 ? fenceAt : starts.findLastIndex(({ isFinal }) => isFinal);
      const offset = starts[count]?.offset ?? (starts.length === 0 ? window.lastIndexOf('\n') + 1 : 0);
      this.#settle(blocks.splice(0, count), offset);
      if (fenceAt >= 0) return this.#openFence();
      if (offset > 0 || (starts[0] && this.#takeRuns(starts[0]))) return null;
      if (size >= tail.length) return blocks;
      this.#isOversized = size === MAX_BLOCK_CHARS;
      if (this.#isOversized) return null;
    }
  }

  /** Takes the finished items or rows of the first block out of the tail, if there are enough of them. */
  #takeRuns({ items, head }: BlockStart): boolean {
    const tail = this.#tail;
    let from = this.#front?.head.length ?? 0;
    let taken = false;
    for (const end of items.slice(1)) {
      if (end - from < RUN_CHARS) continue;
      const { source = '', runs = [], head: above = '' } = this.#front ?? {};
      const run = { source: above + tail.slice(from, tail.indexOf('\n', end) + 1) };
      this.#front = { source: source + tail.slice(from, end), runs: [...runs, run], head };
      from = end;
      taken = true;
    }
    if (taken) this.#tail = head + tail.slice(from);
    return taken;
  }

  #withFront(block: Block): Block {
    if (!this.#front) return block;
    const { source, runs, head } = this.#front;
    return { source: source + block.source.slice(head.length), runs: [...runs, block] };
  }

  #openFence(): null {
    const length = this.#tail.indexOf('\n') + 1;
    this.#fence = new Fence(this.#tail.slice(0, length));
    this.#settle([], length);
    return null;
  }

  #readCode(fence: Fence): Block[] | null {
    const { settled, length, open } = fence.read(this.#tail);
    this.#settle(settled, length);
    if (!open) this.#fence = null;
    return open && [open];
  }

  /** A block that is too long to parse is drawn as it stands, up to the next empty line. */
  #readOversized(): Block[] | null {
    const end = this.#tail.indexOf('\n\n', MAX_BLOCK_CHARS);
    if (end < 0) return [{ source: this.#tail }];
    this.#settle([{ source: this.#tail.slice(0, end + 2) }], end + 2);
    this.#isOversized = false;
    return null;
  }

  #settle(blocks: Block[], length: number): void {
    for (const block of blocks) {
      this.#settled.push(this.#known(this.#withFront(block)));
      this.#front = null;
    }
    this.#tail = this.#tail.slice(length);
  }

  #known(block: Block): Block {
    const { source, code } = block;
    const same = (old: Block): boolean =>
      old.source === source &&
      old.code?.whole === code?.whole &&
      old.code?.first === code?.first &&
      old.code?.last === code?.last;
    return this.#unsettled.find(same) ?? block;
  }
}
