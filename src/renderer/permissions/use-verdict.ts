import type { PermissionOption, PermissionRequest } from '#shared/chat';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { saveAnswerDraft, useAnswerDraft } from '../questions/answer-drafts';
import { EMPTY_ENTRY } from '../questions/answers';
import { attempt } from '../ui/toast-store';

interface Verdict {
  /** Why the user denies, as far as they have typed it. */
  reason: string;
  setReason: (text: string) => void;
  send: (option: PermissionOption) => void;
}

/** The user's answer to one request. A reason that does not go with a denial moves to the composer afterwards. */
export function useVerdict({ id: requestId }: PermissionRequest): Verdict {
  const chatId = useChat(({ id }) => id);
  const draft = useAnswerDraft({ chatId, askedId: requestId });
  const typed = draft.entries[0]?.text ?? '';
  const setReason = (text: string): void => {
    if (!draft.isSent) saveAnswerDraft({ ...draft, entries: [{ ...EMPTY_ENTRY, text }] });
  };
  const send = ({ id: optionId, allows }: PermissionOption): void => {
    if (draft.isSent) return;
    const reason = (!allows && typed.trim()) || undefined;
    if (reason) saveAnswerDraft({ ...draft, isSent: true });
    attempt(
      callChat('chat.answer', { chatId, requestId, optionId, reason }).catch((error: unknown) => {
        saveAnswerDraft(draft);
        throw error;
      }),
    );
  };
  return { reason: typed, setReason, send };
}
