import './Markdown.css';
import { lazy, memo, type ReactNode, Suspense, useMemo } from 'react';
import remend from 'remend';
import { type Block, createSplitter } from './blocks';
import { CodeBlock } from './CodeBlock';
import { isBeyondLimits } from './limits';
import { prepare } from './prepare';
import { Prose } from './Prose';

const MathProse = lazy(() => import('./MathProse'));

const MENDING = { katex: false, linkMode: 'text-only', htmlTags: false, comparisonOperators: false } as const;

/** A path that is still being written would be read from the host at each letter, and reported missing. */
const UNFINISHED_MEDIA = /\bMEDIA:[ \t]?(?:"[^"\n]*|[^\s"]*)$/;

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const blocks = useMemo(() => createSplitter()(text), [text]);
  return blocks.map((block, index) => <MarkdownBlock key={index} block={block} open={false} />);
});

/** `open` is for the block that is still being written, whose unfinished marks are closed for now. */
export const MarkdownBlock = memo(function MarkdownBlock({ block, open }: { block: Block; open: boolean }): ReactNode {
  if (block.code) return <CodeBlock piece={block.code} open={open} />;
  if (isBeyondLimits(block.source)) {
    return (
      <div className="markdown">
        <p className="quiet">This part is too long or too deeply nested to format.</p>
        <p dir="auto">{block.source}</p>
      </div>
    );
  }
  const { markdown, hasMath } = prepare(
    open ? remend(block.source.replace(UNFINISHED_MEDIA, ''), MENDING) : block.source,
  );
  const prose = <Prose markdown={markdown} />;
  return (
    <div className="markdown">
      {hasMath ? (
        <Suspense fallback={prose}>
          <MathProse markdown={markdown} />
        </Suspense>
      ) : (
        prose
      )}
    </div>
  );
});
