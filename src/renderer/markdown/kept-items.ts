import type { Element } from 'hast';
import type { List, ListItem, TableRow } from 'mdast';
import { defaultHandlers, type Handlers } from 'mdast-util-to-hast';

const knownItems = new WeakMap<ListItem, { isLoose: boolean; converted: Element }>();
const knownLooseness = new WeakMap<List, boolean>();
const knownRows = new WeakMap<TableRow, Element>();

/** The finished items of a growing list or table are the same nodes from chunk to chunk, and are converted once. */
export const KEEPING_ITEMS: Handlers = {
  listItem(state, node: ListItem, list) {
    const isLoose = list?.type === 'list' && hasLooseItems(list);
    const known = knownItems.get(node);
    if (known?.isLoose === isLoose) return known.converted;
    const converted = defaultHandlers.listItem(state, node, list);
    knownItems.set(node, { isLoose, converted });
    return converted;
  },
  tableRow(state, node: TableRow, table) {
    const converted = knownRows.get(node) ?? defaultHandlers.tableRow(state, node, table);
    knownRows.set(node, converted);
    return converted;
  },
};

/** One empty line anywhere in a list puts every item's words in a paragraph. */
function hasLooseItems(list: List): boolean {
  const isLoose =
    knownLooseness.get(list) ??
    (list.spread === true || list.children.some(({ spread, children }) => spread ?? children.length > 1));
  knownLooseness.set(list, isLoose);
  return isLoose;
}
