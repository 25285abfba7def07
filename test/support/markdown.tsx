import type { Element, ElementContent, Nodes } from 'hast';
import { fromHtml } from 'hast-util-from-html';
import { renderToStaticMarkup } from 'react-dom/server';
import { type Block, createSplitter } from '#renderer/markdown/blocks';
import { elementsOf, footerOf } from '#renderer/markdown/elements';
import { MarkdownBlock } from '#renderer/markdown/Markdown';

export const whole = (text: string) => createSplitter()(text);

/** The blocks after the text has come in chunks of these sizes, used in turn. */
export function streamed(text: string, sizes = [1], each?: (blocks: readonly Block[]) => void) {
  const split = createSplitter();
  for (let length = 0, index = 0; length < text.length; length += sizes[index++ % sizes.length]!) {
    const blocks = split(text.slice(0, length));
    each?.(blocks);
  }
  return split(text);
}

/** The page's own markup. */
export function markup(blocks: readonly Block[], open = false) {
  return renderToStaticMarkup(
    blocks.map((block, index) => (
      <MarkdownBlock key={index} block={block} open={open && index === blocks.length - 1} />
    )),
  );
}

const BLOCK_TAGS = 'p|h[1-6]|ul|ol|li|blockquote|pre|hr|br|table|thead|tbody|tr|th|td|section|div';
const AROUND_BLOCKS = new RegExp(`\\n*(</?(?:${BLOCK_TAGS})\\b[^>]*>)\\n*`, 'g');
const ATTRIBUTES = ['href', 'src', 'alt', 'title', 'start', 'align', 'checked', 'dataAlert', 'layout', 'path', 'tex'];

export const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export const textOf = (node: Nodes): string =>
  node.type === 'text' ? node.value : 'children' in node ? node.children.map(textOf).join('') : '';

const hasClass = (node: Element, name: string) => [node.properties.className].flat().includes(name);

/** Line endings are written out, so that no space in code is ever trimmed from the comparison. */
const codeBlock = (language: string, text: string) =>
  `<pre${language && ` ${language}`}>${escaped(text).replaceAll('\n', '⏎')}</pre>`;

/**
 * One way to write what the spec's HTML, our elements and our page each say. The page has its own components for
 * links and images, so it is compared without the tags in `ignored`.
 */
function written(node: Nodes, ignored: string[]): string {
  if (node.type === 'text') return escaped(node.value);
  if (!('children' in node)) return '';
  const inside = node.children.map((child) => written(child, ignored)).join('');
  if (node.type === 'root') return inside.replace(AROUND_BLOCKS, '$1');
  const { tagName, properties } = node;
  if (tagName === 'code-block') return codeBlock(String(properties.language), String(properties.text));
  if (tagName === 'pre') {
    const [name = ''] = [(node.children[0] as Element).properties.className ?? []].flat();
    return codeBlock(String(name).replace('language-', ''), textOf(node).replace(/\n$/, ''));
  }
  if (hasClass(node, 'code')) {
    const [head, pre] = node.children as [Element, Element];
    return codeBlock(textOf(head), textOf(pre).replace(/\n$/, ''));
  }
  if (hasClass(node, 'raw-html')) return `<div>${inside}</div>`;
  if (['div', 'span', 'bare-path', ...ignored].includes(tagName)) return inside;
  const align = /text-align:(\w+)/.exec(String(properties.style))?.[1];
  const attributes = ATTRIBUTES.flatMap((name) => {
    const value = name === 'align' ? (properties.align ?? align) : properties[name];
    return value === undefined || value === null || value === false ? [] : [` ${name}="${escaped(String(value))}"`];
  });
  const isEmpty = ['br', 'hr', 'img', 'input', 'tex-formula', 'media-file'].includes(tagName);
  return `<${tagName}${attributes.join('')}>${isEmpty ? '' : `${inside}</${tagName}>`}`;
}

export const fromSpec = (html: string, ignored: string[] = []) => written(fromHtml(html, { fragment: true }), ignored);

/** The elements that the page is given to draw. */
export function html(blocks: readonly Block[], open = false): string {
  const children = blocks.flatMap((block, index) => {
    const { code, footer } = block;
    const piece: ElementContent[] = code?.first
      ? [
          {
            type: 'element',
            tagName: 'code-block',
            properties: { language: code.language, text: code.whole() },
            children: [],
          },
        ]
      : [];
    return [
      ...(code ? piece : elementsOf(block, open && index === blocks.length - 1).children),
      ...(footer ? footerOf(footer).children : []),
    ];
  });
  return written({ type: 'root', children }, []);
}
