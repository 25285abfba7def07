import './Markdown.css';
import { memo, type ReactNode, useMemo, useState } from 'react';
import { isBeyondLimits } from '#shared/markdown/limits';
import { type Block, createSplitter } from './blocks';
import { CodeBlock } from './CodeBlock';
import { directionOf } from './direction';
import { footerOf } from './elements';
import { Prose } from './Prose';
import { blocksOfText, elementsOfBlock } from './recent-texts';

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const [split] = useState(createSplitter);
  const blocks = useMemo(() => blocksOfText(text, split), [split, text]);
  return blocks.map((block, index) => <MarkdownBlock key={index} block={block} open={false} />);
});

/** `open` is for the block that is still being written, whose unfinished marks are closed for now. */
export const MarkdownBlock = memo(function MarkdownBlock({ block, open }: { block: Block; open: boolean }): ReactNode {
  return (
    <>
      <Body block={block} open={open} />
      {block.footer && <Prose tree={footerOf(block.footer)} />}
    </>
  );
});

function Body({ block, open }: { block: Block; open: boolean }): ReactNode {
  if (block.code) return <CodeBlock piece={block.code} open={open} />;
  if (!isBeyondLimits(block.source)) return <Prose tree={elementsOfBlock(block, open)} />;
  return (
    <div className="markdown">
      <p className="quiet">This part is too long or too deeply nested to format.</p>
      <p className="unformatted" dir={directionOf(block.source)}>
        {block.source}
      </p>
    </div>
  );
}
