import 'katex/dist/katex.min.css';
import type { ReactNode } from 'react';
import rehypeKatex from 'rehype-katex';
import remarkMath from 'remark-math';
import { Prose } from './Prose';

export default function MathProse({ markdown }: { markdown: string }): ReactNode {
  return (
    <Prose
      markdown={markdown}
      remarkPlugins={[[remarkMath, { singleDollarTextMath: false }]]}
      rehypePlugins={[[rehypeKatex, { strict: 'ignore', maxSize: 20, errorColor: 'var(--bad)' }]]}
    />
  );
}
