import '../work/work.css';
import './comments.css';
import { ChevronUp, MessageSquare, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { WHOLE_CHAT } from '#shared/changes';
import { commentsOf, linesLabel } from '#shared/comments';
import type { LineComment } from '#shared/transcript/model';
import { review } from '../changes/review';
import { useChat, useChatStore } from '../chat/chat-store';
import { useDrafts } from '../chat/drafts';
import { focusComposer } from '../composer/focus';
import { VisibleText } from '../output/VisibleText';
import { IconButton } from '../ui/IconButton';
import { removeComment, wantComment } from './comments';
import { trayLabel } from './tray-label';

/** The draft's comments, on top of the composer. */
export function CommentTray(): ReactNode {
  const chatId = useChat((view) => view.id);
  const comments = useDrafts(useShallow((drafts) => commentsOf(drafts[chatId] ?? {})));
  return comments.length > 0 && <Tray key={chatId} chatId={chatId} comments={comments} />;
}

function Tray({ chatId, comments }: { chatId: string; comments: LineComment[] }): ReactNode {
  const chat = useChatStore();
  const [open, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const remove = (id: string): void => {
    if (comments.length === 1) focusComposer(chat);
    else toggle.current?.focus();
    removeComment(chatId, id);
  };
  return (
    <section className="work-tray comment-tray" aria-label="Comments">
      <header>
        <button ref={toggle} type="button" className="job-open" aria-expanded={open} onClick={() => setOpen(!open)}>
          <MessageSquare className="job-icon" />
          <span className="clipped grow">
            <VisibleText text={trayLabel(comments)} showsBreaks />
          </span>
          <ChevronUp className="job-icon" />
        </button>
      </header>
      {open && (
        <ul className="tray-lists job-list">
          {comments.map((comment) => (
            <li key={comment.id} className="job-line">
              <CommentLine comment={comment} />
              <IconButton
                label={`Remove comment on ${comment.path}, ${linesLabel(comment)}`}
                icon={X}
                onClick={() => remove(comment.id)}
              />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

/** A comment can outlive its diff, as in a fork, and then leads nowhere. */
function CommentLine({ comment }: { comment: LineComment }): ReactNode {
  const { id, setId, path, text } = comment;
  const chat = useChatStore();
  const hasDiff = useChat(({ changes }) => changes.sets.some((set) => setId === set.id || setId === WHOLE_CHAT));
  const words = (
    <>
      <code className="clipped">
        <VisibleText text={path} showsBreaks />
      </code>{' '}
      <span className="figure">{linesLabel(comment)}</span>{' '}
      <span className="comment-words clipped" dir="auto">
        {text}
      </span>
    </>
  );
  if (!hasDiff) return <div className="job-open">{words}</div>;
  const show = (): void => {
    review(chat, setId, path);
    wantComment(id);
  };
  return (
    <button type="button" className="job-open" title="Show in Changes" onClick={show}>
      {words}
    </button>
  );
}
