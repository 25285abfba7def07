import { MAX_BLOCK_CHARS } from '#shared/markdown/limits';
import { blockStarts } from '#shared/markdown/outline';
import { normalize } from '#shared/markdown/parse';
import type { Block } from './block';
import { Fence } from './fence';
import { withScopes } from './scopes';

export type { Block } from './block';

/** The parser slows down on a long text, so it is given this much at a time, or more if one block needs it. */
const WINDOW_CHARS = 2000;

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

  add(text: string): Block[] {
    this.#tail += text;
    let open: Block[] | null = null;
    while (!open) {
      if (this.#fence) open = this.#readCode(this.#fence);
      else open = this.#isOversized ? this.#readOversized() : this.#readProse();
    }
    this.#unsettled = open.map((block) => this.#known(block));
    return [...this.#settled, ...this.#unsettled];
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
      if (size >= tail.length) return blocks;
      this.#isOversized = offset === 0 && size === MAX_BLOCK_CHARS;
      if (offset > 0 || this.#isOversized) return null;
    }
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
    for (const block of blocks) this.#settled.push(this.#known(block));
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
