import './comments.css';
import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { linesLabel, numberedQuote } from '#shared/comments';
import type { LineComment } from '#shared/transcript/model';
import { VisibleText } from '../output/VisibleText';

/** A comment on a prompt. Its heading opens to the lines as they were when it was written. */
export function SentComment({ comment, itemKey }: { comment: LineComment; itemKey: string }): ReactNode {
  return (
    <div className="sent-comment">
      <details>
        <summary title={comment.path}>
          <MessageSquare size={14} />
          <code className="clipped">
            <VisibleText text={comment.path} showsBreaks />
          </code>{' '}
          <span className="figure">{linesLabel(comment)}</span>
        </summary>
        <pre className="well" tabIndex={0}>
          {numberedQuote(comment)}
        </pre>
      </details>
      <p dir="auto" data-item={itemKey}>
        {comment.text.trim()}
      </p>
    </div>
  );
}
