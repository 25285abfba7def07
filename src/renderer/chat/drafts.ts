import { create } from 'zustand';
import { type Draft, EMPTY_DRAFT, type Message } from '#shared/chat';
import { commentsOf, isEmptyComment, withoutComments } from '#shared/comments';
import { draftAttachmentsOf, type LineComment, type Prompt } from '#shared/transcript/model';
import { isPreface } from '#shared/wording';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';

/** By chat id. While the page lives, its copy is the newer one: each change is saved to the main process at once. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

/** Chats whose saved draft has come. Saving before that would overwrite it. */
const adopted = new Set<string>();

/** The start of a draft that has been sent, and stays in the composer until the main process has it on disk. */
const leaving = new Map<string, Draft>();

const takenBack = new Set<string>();

export function useDraft(chatId: string): Draft {
  return useDrafts((drafts) => drafts[chatId] ?? EMPTY_DRAFT);
}

export function draftOf(chatId: string): Draft {
  return useDrafts.getState()[chatId] ?? EMPTY_DRAFT;
}

export function editDraft(chatId: string, change: Partial<Draft>): void {
  useDrafts.setState({ [chatId]: { ...draftOf(chatId), ...change } });
  const { text, attachments } = unsentPart(chatId);
  if (adopted.has(chatId))
    attempt(callChat('chat.saveDraft', { chatId, draft: change.attachments ? { text, attachments } : { text } }));
}

/** Replaces the draft's comments. Only they are saved, so that a keystroke in one does not carry the images. */
export function editComments(chatId: string, comments: LineComment[]): void {
  const draft = draftOf(chatId);
  useDrafts.setState({ [chatId]: { ...draft, attachments: [...withoutComments(draft.attachments), ...comments] } });
  if (adopted.has(chatId))
    attempt(callChat('chat.saveDraft', { chatId, draft: { comments: commentsOf(unsentPart(chatId)) } }));
}

export function adoptDraft(chatId: string, saved: Draft): void {
  if (adopted.has(chatId)) return;
  adopted.add(chatId);
  const typed = useDrafts.getState()[chatId];
  if (typed) editDraft(chatId, joined(saved, typed, ''));
  else useDrafts.setState({ [chatId]: saved });
}

/** Hands the draft to `deliver`, and clears what that has taken. What is typed meanwhile stays. */
export async function submitDraft(chatId: string, deliver: (draft: Draft) => Promise<Draft | null>): Promise<void> {
  const part = unsentPart(chatId);
  if (!canSend(part)) return;
  leaving.set(chatId, joined(leaving.get(chatId) ?? EMPTY_DRAFT, part, ''));
  const settle = (): void => void leaving.set(chatId, without(leaving.get(chatId) ?? EMPTY_DRAFT, part));
  const taken = await deliver(part).finally(settle);
  editDraft(chatId, taken ? without(draftOf(chatId), taken) : {});
}

/** A carry-over alone is no message, and neither is a comment with no words. */
export function canSend({ text, attachments }: Draft): boolean {
  return text.trim() !== '' || attachments.some((one) => !isPreface(one) && !isEmptyComment(one));
}

/** Puts text at the end of the draft, on a line of its own. */
export function addToDraft(chatId: string, words: string): void {
  const { text } = draftOf(chatId);
  editDraft(chatId, { text: text === '' || text.endsWith('\n') ? text + words : `${text}\n${words}` });
}

export function sendMessage(chatId: string, message: Prompt, fromDraft = false): Promise<void> {
  return callChat('chat.send', { chatId, message: { ...message, id: crypto.randomUUID() }, fromDraft });
}

/** Moves unsent messages back into the composer, ahead of what is there. */
export function takeBack(chatId: string, messages: Message[]): void {
  const fresh = messages.filter(({ id, ours }) => !takenBack.has(id) && !ours);
  if (fresh.length === 0) return;
  for (const { id } of fresh) takenBack.add(id);
  const draft = fresh.reduceRight(
    (rest, { text, ...message }) =>
      joined({ text, attachments: draftAttachmentsOf(message) }, rest, text === '' || rest.text === '' ? '' : '\n\n'),
    draftOf(chatId),
  );
  useDrafts.setState({ [chatId]: draft });
  attempt(callChat('chat.takeBack', { chatId, messageIds: fresh.map(({ id }) => id), draft }));
}

function unsentPart(chatId: string): Draft {
  const { text, attachments } = without(draftOf(chatId), leaving.get(chatId) ?? EMPTY_DRAFT);
  return { text, attachments: attachments.filter((attachment) => !isEmptyComment(attachment)) };
}

function joined(first: Draft, second: Draft, joint: string): Draft {
  return { text: first.text + joint + second.text, attachments: [...first.attachments, ...second.attachments] };
}

function without(draft: Draft, start: Draft): Draft {
  return {
    text: draft.text.startsWith(start.text) ? draft.text.slice(start.text.length) : draft.text,
    attachments: draft.attachments.filter(({ id }) => !start.attachments.some((sent) => sent.id === id)),
  };
}
