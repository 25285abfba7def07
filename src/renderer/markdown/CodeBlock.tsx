import { lazy, type ReactNode, Suspense } from 'react';
import { CopyButton } from '../ui/CopyButton';
import type { CodePiece } from './block';
import { useHighlight } from './highlight';

const Diagram = lazy(() => import('./Diagram'));

export function CodeBlock({ piece, open }: { piece: CodePiece; open: boolean }): ReactNode {
  const { language, text, first, last, whole } = piece;
  // A line that is still being written waits for its end, so the worker is asked once a line and not once a chunk.
  const { spans, length } = useHighlight(open ? text.slice(0, text.lastIndexOf('\n') + 1) : text, language);
  return (
    <div className="code" data-first={first} data-last={last} dir="ltr">
      {first && (
        <div className="code-head">
          <span>{language}</span>
          <CopyButton label="Copy code" text={whole} />
        </div>
      )}
      <pre>
        <code>
          {spans.map(([words, color], index) =>
            color ? (
              <span key={index} style={{ color }}>
                {words}
              </span>
            ) : (
              words
            ),
          )}
          {text.slice(length)}
          {text.endsWith('\n') && '\n'}
        </code>
      </pre>
      {language === 'mermaid' && last && !open && (
        <Suspense>
          <Diagram source={whole()} />
        </Suspense>
      )}
    </div>
  );
}
