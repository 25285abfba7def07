import { useState } from 'react';
import type { Answers, Question } from '#shared/chat';
import { type Failure, toFailure } from '#shared/failure';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { dropSecondClick } from '../permissions/second-click';
import { saveAnswerDraft, useAnswerDraft } from './answer-drafts';
import { EMPTY_ENTRY, type Entry } from './answers';

interface Reply {
  /** In the order of the question's fields. */
  entries: Entry[];
  isSent: boolean;
  failure: Failure | null;
  edit: (index: number, entry: Entry) => void;
  /** Null skips the question. */
  send: (answers: Answers | null) => void;
}

/** The user's reply to one question. What is typed into a masked field lives only as long as the calling component. */
export function useReply({ id: questionId, fields }: Question): Reply {
  const chatId = useChat(({ id }) => id);
  const draft = useAnswerDraft({ chatId, askedId: questionId });
  const [masked, setMasked] = useState<Entry[]>([]);
  const [failure, setFailure] = useState<Failure | null>(null);

  const edit = (index: number, entry: Entry): void => {
    if (draft.isSent) return;
    const changed = (entries: Entry[]): Entry[] =>
      fields.map((_, at) => (at === index ? entry : (entries[at] ?? EMPTY_ENTRY)));
    if (fields[index]?.isMasked) setMasked(changed);
    else saveAnswerDraft({ ...draft, entries: changed(draft.entries) });
  };
  const send = (answers: Answers | null): void => {
    if (draft.isSent) return;
    dropSecondClick();
    setFailure(null);
    saveAnswerDraft({ ...draft, isSent: true });
    callChat('chat.reply', { chatId, questionId, answers }).catch((error: unknown) => {
      setFailure(toFailure(error));
      saveAnswerDraft(draft);
    });
  };
  const entries = fields.map(({ isMasked }, index) => (isMasked ? masked : draft.entries)[index] ?? EMPTY_ENTRY);
  return { entries, isSent: draft.isSent, failure, edit, send };
}
