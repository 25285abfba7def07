import type { Target } from './find-store';
import type { Item, Row } from './rows';

export type Match = Extract<Target, { rowKey: string }>;

export function patternOf(words: string): RegExp {
  return new RegExp(RegExp.escape(words), 'giu');
}

/** In the order drawn, whether the item is open or not. */
function textOf(item: Item): string {
  if (item.type === 'group') return '';
  if (item.type === 'block') return item.block.source;
  const { part } = item;
  return part.type === 'tool' ? [part.title, part.args, part.output].join('\n') : part.text;
}

export function matchesIn(row: Row, words: string): Match[] {
  const pattern = patternOf(words);
  const texts =
    row.type === 'prompt'
      ? [[row.key, row.prompt.text] as const]
      : row.items.map((item) => [item.key, textOf(item)] as const);
  return texts.flatMap(([itemKey, text]) =>
    (text.match(pattern) ?? []).map((_found, nth) => ({ words, rowKey: row.key, itemKey, nth })),
  );
}

export function rangesIn(element: Element, words: string): Range[] {
  const nodes: Node[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  // A match can span nodes, as it does across the colours of code.
  let [index, start] = [0, 0];
  const place = (offset: number): [Node, number] => {
    for (let node = nodes[index]; node; node = nodes[++index]) {
      const length = node.nodeValue?.length ?? 0;
      if (offset <= start + length) return [node, offset - start];
      start += length;
    }
    return [element, 0];
  };
  const text = nodes.map((node) => node.nodeValue).join('');
  return [...text.matchAll(patternOf(words))].map((found) => {
    const range = new Range();
    range.setStart(...place(found.index));
    range.setEnd(...place(found.index + found[0].length));
    return range;
  });
}
