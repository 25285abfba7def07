import { createElement, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components, type ExtraProps, type Options } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './CodeBlock';
import { ReplyFile, WebImage } from './ReplyImage';

const WEB = /^https?:/i;

function ownDirection(tag: string): (props: ExtraProps) => ReactNode {
  return ({ node: _node, ...props }) => createElement(tag, { ...props, dir: 'auto' });
}

/** A reply may point to a file on Hermes's host by its path. */
function filePath(url: string): string | null {
  if (!/^(?:file:|~?\/(?!\/))/.test(url)) return null;
  // Unlike decodeURIComponent, this does not throw on a stray percent sign.
  return new URLSearchParams(`path=${url.replace(/^file:(?:\/\/)?/, '').replace(/[+&]/g, encodeURIComponent)}`).get(
    'path',
  );
}

const COMPONENTS: Components = {
  ...Object.fromEntries(
    ['p', 'ul', 'ol', 'blockquote', 'h1', 'h2', 'h3', 'h4', 'th', 'td'].map((tag) => [tag, ownDirection(tag)]),
  ),
  a({ href = '', children }) {
    const path = filePath(href);
    if (path !== null) return <ReplyFile path={path} label={children} />;
    if (!WEB.test(href) && !/^mailto:/i.test(href)) return children;
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  },
  img({ src = '', alt = '' }) {
    const path = filePath(src);
    if (path !== null) return <ReplyFile key={path} path={path} />;
    if (src.startsWith('data:image/')) return <img src={src} alt={alt} />;
    return WEB.test(src) ? <WebImage key={src} url={src} alt={alt} /> : alt;
  },
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  table: ({ children }) => (
    <div className="table-frame" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const text = code.children
      .map((child) => (child.type === 'text' ? child.value : ''))
      .join('')
      .replace(/\n$/, '');
    const [name = ''] = Array.isArray(code.properties.className) ? code.properties.className : [];
    const language = String(name).replace('language-', '');
    return <CodeBlock piece={{ language, text, first: true, last: true, whole: () => text }} open={false} />;
  },
};

interface Props extends Pick<Options, 'remarkPlugins' | 'rehypePlugins'> {
  markdown: string;
}

/** HTML in the text is drawn as text. Addresses are judged by the components above, so they pass untouched. */
export const Prose = memo(function Prose({ markdown, remarkPlugins, rehypePlugins }: Props): ReactNode {
  return (
    <ReactMarkdown
      components={COMPONENTS}
      remarkPlugins={[[remarkGfm, { singleTilde: false }], ...(remarkPlugins ?? [])]}
      rehypePlugins={rehypePlugins}
      urlTransform={(url) => url}
    >
      {markdown}
    </ReactMarkdown>
  );
});
