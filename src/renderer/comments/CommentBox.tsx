import './comments.css';
import { X } from 'lucide-react';
import { type FocusEvent, type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { linesLabel } from '#shared/comments';
import type { LineComment } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { dropIfEmpty, removeComment, useWantedComment, writeComment } from './comments';

/**
 * A comment under its lines. Each key goes to the draft, since the row can leave the page at any moment. On leaving,
 * the focus goes to the nearest element around the box that has a `tabindex`.
 */
export function CommentBox({ comment }: { comment: LineComment }): ReactNode {
  const { id, path, from, to, text } = comment;
  const chatId = useChat((view) => view.id);
  const field = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWantedComment((wanted) => wanted.id === id);
  useEffect(() => {
    if (!isWanted) return;
    useWantedComment.setState({ id: null });
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [isWanted]);

  const leave = (): void => field.current?.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true });
  const onKeyDown = (event: KeyboardEvent): void => {
    const leaves = event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey);
    if (!leaves || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    event.stopPropagation();
    leave();
    dropIfEmpty(chatId, id);
  };
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    if (!document.hasFocus() || currentTarget.contains(relatedTarget)) return;
    const drop = (): void => dropIfEmpty(chatId, id);
    // The rows below would move from under a pointer that is pressed on one of them.
    if (document.body.matches(':active')) addEventListener('pointerup', () => setTimeout(drop), { once: true });
    else drop();
  };

  return (
    <div className="comment-box" onBlur={onBlur}>
      <textarea
        ref={field}
        aria-label={`Comment on ${path}, ${linesLabel(comment)}`}
        placeholder="Comment for Hermes"
        dir="auto"
        value={text}
        onChange={({ target }) => writeComment(chatId, id, target.value)}
        onKeyDown={onKeyDown}
      />
      {from !== to && <small className="quiet figure">{linesLabel(comment)}</small>}
      <IconButton
        label="Remove comment"
        icon={X}
        onClick={() => {
          leave();
          removeComment(chatId, id);
        }}
      />
    </div>
  );
}
