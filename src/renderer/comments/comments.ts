import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { boundedQuote, isComment, isEmptyComment } from '#shared/comments';
import type { LineComment } from '#shared/transcript/model';
import { type ChatStore, useChat } from '../chat/chat-store';
import { draftOf, editComments, useDrafts } from '../chat/drafts';

/** `quote` is the text of the lines, of any length. */
export type CommentPlace = Pick<LineComment, 'setId' | 'path' | 'side' | 'from' | 'to' | 'quote'>;

/** The comment whose box is to take the focus. The box clears this, so drawing its row again takes nothing. */
export const useWantedComment = create<{ id: string | null }>(() => ({ id: null }));

/** The draft's comments on a set of changes, with the one that is being written, which may have no words yet. */
export function useComments(setId: string): LineComment[] {
  const chatId = useChat((view) => view.id);
  return useDrafts(
    useShallow((drafts) => drafts[chatId]?.attachments.filter(isComment).filter((one) => one.setId === setId) ?? []),
  );
}

/** Opens a box for these lines, or goes to the one that they have. */
export function startComment(chat: ChatStore, place: CommentPlace): void {
  const chatId = chat.getState().id;
  const { setId, path, side, from, to } = place;
  const fresh = { setId, path, side, from, to, quote: boundedQuote(place) };
  const written = commentsIn(chatId).filter((comment) => !isEmptyComment(comment));
  const present = written.find((comment) => isAt(comment, fresh));
  const id = present?.id ?? crypto.randomUUID();
  editComments(chatId, present ? written : [...written, { type: 'comment', id, text: '', ...fresh }]);
  wantComment(id);
}

/** A box that is drawn only after the user has gone on to something else does not get the focus. */
export function wantComment(id: string): void {
  useWantedComment.setState({ id });
  const waiting = new AbortController();
  const giveUp = (): void => {
    waiting.abort();
    useWantedComment.setState({ id: null });
  };
  for (const type of ['keydown', 'pointerdown'])
    addEventListener(type, giveUp, { capture: true, signal: waiting.signal });
}

export function writeComment(chatId: string, id: string, text: string): void {
  editComments(
    chatId,
    commentsIn(chatId).map((comment) => (comment.id === id ? { ...comment, text } : comment)),
  );
}

export function removeComment(chatId: string, id: string): void {
  editComments(
    chatId,
    commentsIn(chatId).filter((comment) => comment.id !== id),
  );
}

export function dropIfEmpty(chatId: string, id: string): void {
  if (commentsIn(chatId).some((comment) => comment.id === id && isEmptyComment(comment))) removeComment(chatId, id);
}

function commentsIn(chatId: string): LineComment[] {
  return draftOf(chatId).attachments.filter(isComment);
}

function isAt(comment: LineComment, place: CommentPlace): boolean {
  return (['setId', 'path', 'side', 'from', 'to', 'quote'] as const).every((part) => comment[part] === place[part]);
}
