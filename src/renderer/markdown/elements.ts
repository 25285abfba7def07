import type { Element, ElementContent, Nodes as ElementNodes, Properties, Root as ElementTree } from 'hast';
import type { Code, FootnoteReference, Html, Nodes, Paragraph, Root } from 'mdast';
import { defaultHandlers, type Handlers, toHast } from 'mdast-util-to-hast';
import { toString } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import type { Formula } from '#shared/markdown/formulas';
import { holdsBlocks } from '#shared/markdown/line-breaks';
import type { Media } from '#shared/markdown/media-tags';
import { markPaths, type Path } from './bare-paths';
import type { Block, Scope } from './block';
import { directionOf } from './direction';
import { KEEPING_ITEMS } from './kept-items';
import { treeOf } from './tree';

const NO_SCOPE: Scope = { links: [], footnotes: [], cited: [], sentences: [] };

const OWN_DIRECTION = new Set(['paragraph', 'heading', 'list', 'listItem', 'blockquote', 'table', 'tableCell']);

/** The elements of a block of prose. Those with a hyphen in their name are ours, and Prose draws them. */
export function elementsOf(block: Block, open: boolean): ElementTree {
  return {
    type: 'root',
    children: convert(treeOf(block, open), block.scope ?? NO_SCOPE).filter((node) => !isFooter(node)),
  };
}

export function footerOf(scope: Scope): ElementTree {
  const tree: Root = { type: 'root', children: structuredClone(scope.footnotes) };
  markPaths(tree);
  return { type: 'root', children: convert(tree, scope).filter(isFooter) };
}

const isFooter = (node: ElementContent): boolean => node.type === 'element' && node.tagName === 'section';

function convert(tree: Root, { links, footnotes, cited }: Scope): ElementContent[] {
  // A footnote's number depends on all that is converted before it.
  const hasFootnotes = footnotes.length > 0;
  setDirections(tree);
  // The converter numbers footnotes as it meets them, so it first meets those cited above, in a paragraph of their own.
  const above: Paragraph = {
    type: 'paragraph',
    children: cited.map((identifier) => ({ type: 'footnoteReference', identifier })),
  };
  const converted = toHast(
    { type: 'root', children: [above, ...links, ...tree.children, ...footnotes] },
    {
      handlers: hasFootnotes ? HANDLERS : { ...HANDLERS, ...KEEPING_ITEMS },
      clobberPrefix: '',
      footnoteLabelTagName: 'p',
      footnoteLabelProperties: { className: ['unseen'] },
    },
  );
  if (hasFootnotes) makeIdsAnchors(converted);
  return converted.type === 'root' ? converted.children.filter((node) => node.type === 'element').slice(1) : [];
}

/** Several replies on one page would share the ids of their footnotes. */
function makeIdsAnchors(tree: ElementNodes): void {
  visit(tree, 'element', (node) => {
    const { id, ariaDescribedBy: _label, ...others } = node.properties;
    if (id !== undefined) node.properties = { ...others, dataAnchor: id };
  });
}

const knownWords = new WeakMap<Nodes, string>();

/** Gives the words of the node, which are all that decides a direction. */
function setDirections(node: Nodes): string {
  if (node.type !== 'listItem' && node.type !== 'tableRow') return setDirectionsAnew(node);
  const words = knownWords.get(node) ?? setDirectionsAnew(node);
  knownWords.set(node, words);
  return words;
}

function setDirectionsAnew(node: Nodes): string {
  if (node.type === 'text') return node.value;
  if (!('children' in node)) return ' ';
  const counted = node.type === 'blockquote' && node.data?.alert ? node.children.slice(1) : node.children;
  const words = counted.map(setDirections).join('');
  if (!OWN_DIRECTION.has(node.type)) return words;
  const dataAlert = node.type === 'blockquote' ? node.data?.alert : undefined;
  node.data = { ...node.data, hProperties: { dir: directionOf(words), dataAlert } };
  return `${words} `;
}

function element(tagName: string, properties: Properties, text?: string): Element {
  return { type: 'element', tagName, properties, children: text === undefined ? [] : [{ type: 'text', value: text }] };
}

const HANDLERS: Handlers = {
  // The default adds a line ending, which paragraphs here would draw as a second break.
  break: () => element('br', {}),
  code: (state, node: Code) =>
    state.applyData(node, element('code-block', { language: node.lang ?? '', text: node.value })),
  formula: (_state, { value, tex, display }: Formula) =>
    element('tex-formula', { written: value, tex, layout: display ? 'block' : 'inline' }),
  media: (_state, { value }: Media) => element('media-file', { path: value }),
  path: (_state, { value }: Path) => element('bare-path', {}, value),
  html: (_state, { value }: Html, parent) =>
    holdsBlocks(parent?.type ?? 'root')
      ? element('div', { className: ['raw-html'], dir: directionOf(value) }, value)
      : { type: 'text', value },
  /** The note may be far below, and not drawn yet. */
  footnoteReference(state, node: FootnoteReference) {
    const mark = defaultHandlers.footnoteReference(state, node);
    mark.properties.title = toString(state.footnoteById.get(node.identifier.toUpperCase()));
    return mark;
  },
};
