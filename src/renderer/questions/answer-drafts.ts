import { useEffect } from 'react';
import { create } from 'zustand';
import { useChat } from '../chat/chat-store';
import { addToDraft } from '../chat/drafts';
import { toast } from '../ui/toast-store';
import type { Entry } from './answers';

/** An answer in the making. It outlasts its sheet, and so never holds a masked field's entry. */
export interface AnswerDraft {
  chatId: string;
  /** The id of the question, or of the permission request that a reason is being typed for. */
  askedId: string;
  entries: Entry[];
  /** Set from Send or Skip, unless that fails. */
  isSent: boolean;
}

const useDrafts = create<{ drafts: AnswerDraft[] }>(() => ({ drafts: [] }));

type DraftKey = Pick<AnswerDraft, 'chatId' | 'askedId'>;

const isSame = (one: DraftKey, other: DraftKey): boolean =>
  one.chatId === other.chatId && one.askedId === other.askedId;

export function useAnswerDraft(key: DraftKey): AnswerDraft {
  const saved = useDrafts(({ drafts }) => drafts.find((draft) => isSame(draft, key)));
  return saved ?? { ...key, entries: [], isSent: false };
}

export function saveAnswerDraft(draft: AnswerDraft): void {
  useDrafts.setState(({ drafts }) => ({ drafts: [...drafts.filter((other) => !isSame(other, draft)), draft] }));
}

/** Moves to the composer what was typed for a question or a request of this chat that went away without it. */
export function useUnsentAnswersInComposer(): void {
  const chatId = useChat(({ id }) => id);
  const questions = useChat((view) => view.questions);
  const requests = useChat((view) => view.requests);
  // A chat that is being opened lists no questions until its real view has come.
  const isOpening = useChat(({ history }) => history.loading === 'latest');
  const all = useDrafts(({ drafts }) => drafts);
  useEffect(() => {
    const waiting = [...questions, ...requests.filter(({ expired }) => !expired)];
    const gone = all.filter((draft) => draft.chatId === chatId && !waiting.some(({ id }) => id === draft.askedId));
    if (isOpening || gone.length === 0) return;
    useDrafts.setState(({ drafts }) => ({ drafts: drafts.filter((draft) => !gone.includes(draft)) }));
    const typed = gone.flatMap(({ entries, isSent }) => (isSent ? [] : entries.map(({ text }) => text)));
    const words = typed.filter((text) => text.trim() !== '').join('\n');
    if (words === '') return;
    addToDraft(chatId, words);
    toast('Hermes no longer waits for that answer. Your words are in the composer.');
  }, [all, chatId, questions, requests, isOpening]);
}
