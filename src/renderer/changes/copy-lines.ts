import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { isTextField } from '../ui/keys';
import type { Side } from './comparison';
import { linesBetween } from './cursor';
import type { Layout } from './layout';
import type { LineRow } from './rows';

/** One end of a selection. An offset of null is an end that is not in a line's text. */
interface End {
  index: number;
  offset: number | null;
  side: Side | null;
}

export function rowIndexOf(node: EventTarget | null): number {
  return Number(elementOf(node)?.closest<HTMLElement>('[data-index]')?.dataset.index ?? -1);
}

/** Set only side by side. */
export function sideOf(node: EventTarget | null): Side | null {
  const side = elementOf(node)?.closest<HTMLElement>('[data-side]')?.dataset.side;
  return side === 'before' || side === 'after' ? side : null;
}

function elementOf(node: EventTarget | null): Element | null {
  return node instanceof Element ? node : node instanceof Node ? node.parentElement : null;
}

function endAt(node: Node, nodeOffset: number): End {
  const cell = elementOf(node)?.closest('.change-cell');
  const text = cell?.querySelector<HTMLElement>('.diff-text');
  const place = { index: rowIndexOf(node), side: sideOf(node) };
  if (!text) return { ...place, offset: null };
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(node, nodeOffset);
  const drawn = before.cloneContents();
  for (const note of drawn.querySelectorAll('.diff-note')) note.remove();
  for (const hidden of drawn.querySelectorAll<HTMLElement>('[data-character]'))
    hidden.replaceWith(hidden.dataset.character ?? '');
  return { ...place, offset: Number(text.dataset.from) + drawn.textContent.length };
}

/** The code of these rows, with the first cut at `from` and the last at `to`. */
function codeOf(rows: LineRow[], side: Side | null, from = 0, to = Infinity): string {
  return rows
    .flatMap((row, index) => {
      const own = side && row.file.before && row.file.after ? side : row.after === null ? 'before' : 'after';
      const number = row[own];
      if (number === null) return [];
      const { text } = row.comparison.line(own, number);
      return [text.slice(index === 0 ? from : 0, index === rows.length - 1 ? to : Infinity)];
    })
    .join('\n');
}

function selectedCode(layout: Layout, view: HTMLElement): string | null {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  if (!view.contains(range.commonAncestorContainer)) return null;
  const [start, end] = [endAt(range.startContainer, range.startOffset), endAt(range.endContainer, range.endOffset)];
  if (start.index < 0 || end.index < 0) return null;
  const rows = layout.rows.slice(start.index, end.index + 1).filter((row) => row.type === 'line');
  const to = end.offset ?? (layout.rows[end.index]?.type === 'line' ? 0 : Infinity);
  return rows.length === 0 ? null : codeOf(rows, sideOf(selection.anchorNode), start.offset ?? 0, to);
}

/**
 * Copies from the texts, since the page has only the rows in view, and spells out hidden characters. With no text
 * selected, it copies the lines that the cursor has. Returns the keys of the rows in which a selection starts and
 * ends, which must stay drawn.
 */
export function useCopy(
  view: RefObject<HTMLElement | null>,
  layout: Layout,
  picked: { anchor: number; head: number; side: Side | null } | null,
): string[] {
  const [ends, setEnds] = useState<string[]>([]);
  const onSelection = useEffectEvent(() => {
    const { anchorNode = null, focusNode = null } = getSelection() ?? {};
    const inside = [anchorNode, focusNode].filter((node) => view.current?.contains(node));
    const keys = inside.flatMap((node) => layout.rows[rowIndexOf(node)]?.key ?? []);
    if (keys.join() !== ends.join()) setEnds(keys);
  });
  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    if (!view.current || isTextField(document.activeElement)) return;
    const hasCursor = picked && getSelection()?.isCollapsed && view.current.contains(document.activeElement);
    const code = hasCursor
      ? codeOf(linesBetween(layout, picked.anchor, picked.head), picked.side)
      : selectedCode(layout, view.current);
    if (!code) return;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', code);
  });
  useEffect(() => {
    const stop = new AbortController();
    document.addEventListener('selectionchange', () => onSelection(), { signal: stop.signal });
    document.addEventListener('copy', (event) => onCopy(event), { signal: stop.signal });
    return () => stop.abort();
  }, []);
  return ends;
}
