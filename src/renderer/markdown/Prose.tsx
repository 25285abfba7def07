import type { Element, Root, RootContent } from 'hast';
import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { cloneElement, type ComponentProps, type MouseEvent, type ReactElement, type ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { mediaPath } from '#shared/markdown/media-tags';
import { FileImage } from '../files/FileImage';
import { BarePath, CodePath, FileLink, InsideLink } from '../files/PathLink';
import { goToAnchor } from './anchors';
import { CodeBlock } from './CodeBlock';
import { Formula } from './Formula';
import { WebImage } from './ReplyImage';

const WEB = /^https?:/i;

function Link({ href = '', title, children, ...others }: ComponentProps<'a'>): ReactNode {
  const label = <InsideLink value>{children}</InsideLink>;
  if (href.startsWith('#')) {
    const stay = (event: MouseEvent<HTMLElement>): void => {
      event.preventDefault();
      if (event.type === 'click') goToAnchor(event.currentTarget, href);
    };
    return (
      <a {...others} href={href} title={title} onClick={stay} onAuxClick={stay}>
        {label}
      </a>
    );
  }
  if (!WEB.test(href) && !/^mailto:/i.test(href)) return <FileLink href={href}>{children}</FileLink>;
  return (
    <a href={href} title={title ? `${title}\n${href}` : href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

function Picture({ src = '', alt = '', title }: ComponentProps<'img'>): ReactNode {
  if (src.startsWith('data:image/')) return <img src={src} alt={alt} title={title} />;
  return WEB.test(src) ? <WebImage key={src} url={src} alt={alt} /> : <FileImage src={src} alt={alt} />;
}

/** A `MEDIA:` tag in backticks stays as it was written, and its path opens the file. */
function InlineCode({ children }: { children?: ReactNode }): ReactNode {
  const text = typeof children === 'string' ? children : '';
  const path = mediaPath(text);
  if (path === undefined) return <CodePath text={text} />;
  const start = text.lastIndexOf(path);
  return (
    <code>
      {text.slice(0, start)}
      <BarePath text={path} />
      {text.slice(start + path.length)}
    </code>
  );
}

const COMPONENTS = {
  a: Link,
  img: Picture,
  code: InlineCode,
  input: ({ checked }: ComponentProps<'input'>) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />
  ),
  table: ({ dir, children }: ComponentProps<'table'>) => (
    <div className="table-frame" tabIndex={0} dir={dir}>
      <table>{children}</table>
    </div>
  ),
  'code-block': ({ language, text, open = false }: { language: string; text: string; open?: boolean }) => (
    <CodeBlock piece={{ language, text, first: true, last: true, whole: () => text }} open={open} />
  ),
  'tex-formula': Formula,
  'media-file': ({ path }: { path: string }) => <FileImage src={path} isPath />,
  'bare-path': ({ children }: { children: string }) => <BarePath text={children} />,
};

const LISTS = new Set(['ul', 'ol']);
const TABLE_PARTS = new Set(['table', 'tbody']);

const drawn = new WeakMap<Element, ReactNode>();

/** An item or row that is the same node as before gives the same element, which React then passes over. */
function draw(node: RootContent, key: number): ReactNode {
  if (node.type !== 'element') return node.type === 'text' ? node.value : null;
  if (LISTS.has(node.tagName) || TABLE_PARTS.has(node.tagName)) {
    // A table may hold no line endings between its rows.
    const items = LISTS.has(node.tagName) ? node.children : node.children.filter(({ type }) => type === 'element');
    return cloneElement(toReact({ ...node, children: [] }), { key }, items.map(draw));
  }
  const element = drawn.get(node) ?? cloneElement(toReact(node), { key });
  drawn.set(node, element);
  return element;
}

function toReact(node: Element): ReactElement {
  return toJsxRuntime(node, { Fragment, jsx, jsxs, components: COMPONENTS });
}

/** The tree holds no HTML from the text. Addresses in it are as written, and are judged by the components above. */
export function Prose({ tree }: { tree: Root }): ReactNode {
  return <div className="markdown">{tree.children.map(draw)}</div>;
}
