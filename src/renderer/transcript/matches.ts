import { commentsOf } from '#shared/comments';
import type { Part } from '#shared/transcript/model';
import type { Match } from './find-store';
import type { Item } from './items';
import { callKey } from './part-key';
import type { Row } from './rows';
import { placesIn } from './text-places';

/** Something that can be scrolled to, with its text in the order drawn, whether it is open or not. */
interface Findable extends Pick<Match, 'itemKey' | 'isWork'> {
  text: string;
}

export function patternOf(words: string): RegExp {
  return new RegExp(RegExp.escape(words), 'giu');
}

function textOf(part: Part): string {
  return part.type === 'tool' ? [part.title, part.args, part.output].join('\n') : part.text;
}

function findablesOf(turnId: string, item: Item): Findable[] {
  const { key: itemKey, isWork } = item;
  if (item.type === 'group') return [];
  if (item.type !== 'line') return [{ itemKey, isWork, text: 'part' in item ? textOf(item.part) : item.block.source }];
  return item.calls.map((call) => ({ itemKey: callKey(turnId, call.id), isWork, text: textOf(call) }));
}

export function findablesIn(row: Row): Findable[] {
  if (row.type === 'prompt') {
    const comments = commentsOf(row.prompt).map(({ id, text }) => ({
      itemKey: `${row.key}:${id}`,
      isWork: false,
      text,
    }));
    return [...comments, { itemKey: row.key, isWork: false, text: row.prompt.text }];
  }
  return row.items.flatMap((item) => findablesOf(row.turnId, item));
}

const lastSearch = new WeakMap<Row, { words: string; matches: Match[] }>();

/** A row is searched once for the same words, so a chunk costs Find only the row that it changed. */
export function matchesIn(row: Row, words: string): Match[] {
  const known = lastSearch.get(row);
  if (known?.words === words) return known.matches;
  const pattern = patternOf(words);
  const matches = findablesIn(row).flatMap(({ text, ...found }) =>
    (text.match(pattern) ?? []).map((_match, nth) => ({ ...found, turnId: row.turnId, rowKey: row.key, words, nth })),
  );
  lastSearch.set(row, { words, matches });
  return matches;
}

/** A match can span nodes, as it does across the colours of code. */
export function rangesIn(element: Element, words: string): Range[] {
  const place = placesIn(element);
  return [...element.textContent.matchAll(patternOf(words))].map((found) => {
    const range = new Range();
    range.setStart(...place(found.index));
    range.setEnd(...place(found.index + found[0].length));
    return range;
  });
}
