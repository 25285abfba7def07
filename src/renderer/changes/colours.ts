import pLimit from 'p-limit';
import { useSyncExternalStore } from 'react';
import { highlight } from '../markdown/highlight';
import type { Span } from '../markdown/highlight-worker';
import { sectionsOf } from '../output/code-pieces';
import { HIGHLIGHTED_CHARS, LINE_CHARS } from '../output/diff-display';
import { spansByLine } from '../output/span-lines';

/** The worker does one thing at a time. Waiting here lets a section that has left the view give up its turn. */
const inTurn = pLimit(1);

/** Lines that are coloured together, once one of them is drawn. */
class Section {
  spans: Span[][] | undefined;
  #isAsked = false;
  readonly #listeners = new Set<() => void>();

  constructor(
    readonly start: number,
    private readonly lines: string[],
    private readonly language: string,
  ) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    if (!this.#isAsked) void inTurn(() => this.#colour());
    this.#isAsked = true;
    return () => this.#listeners.delete(listener);
  };

  async #colour(): Promise<void> {
    this.#isAsked = this.#listeners.size > 0;
    if (!this.#isAsked) return;
    const { language } = this;
    const lines = this.lines.map((line) => (isColoured(line) ? line.replace(/\r?\n$/, '') : ''));
    const code = lines.join('\n').slice(0, 2 * HIGHLIGHTED_CHARS);
    this.spans = spansByLine(await highlight({ key: `${language}\n${code}`, code, language }));
    for (const listener of this.#listeners) listener();
  }
}

const isColoured = (line: string): boolean => line.length <= LINE_CHARS;

const known = new WeakMap<string[], Section[]>();

/** A text is coloured from its top, since a comment may open anywhere above a hunk. Only a huge one is cut up. */
function sectionsFor(lines: string[], language: string): Section[] {
  const chars = lines.reduce((sum, line) => sum + (isColoured(line) ? line.length : 1), 0);
  const pieces = chars <= HIGHLIGHTED_CHARS ? [{ start: 0, lines }] : sectionsOf(lines);
  const sections = pieces.map((piece) => new Section(piece.start, piece.lines, language));
  known.set(lines, sections);
  return sections;
}

const never = (): (() => void) => () => undefined;

/** The colours of one line of a text, once they are ready. */
export function useColours(text: string[], number: number, language: string): Span[] | undefined {
  const section = (known.get(text) ?? sectionsFor(text, language)).findLast(({ start }) => start < number);
  return useSyncExternalStore(section?.subscribe ?? never, () => section?.spans?.[number - 1 - section.start]);
}
