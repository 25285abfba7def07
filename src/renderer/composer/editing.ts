import { type Attachment, draftAttachmentsOf, type Prompt } from '#shared/transcript/model';
import { isReport } from '#shared/work';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { addToDraft, draftOf, editDraft } from '../chat/drafts';
import { callSessions } from '../sessions/session-store';
import { attempt, toast } from '../ui/toast-store';
import { setPutsBack } from '../undo/put-back';
import { focusComposer } from './focus';

/** Puts a prompt behind what the composer has, with its attachments. */
export function copyToComposer(chat: ChatStore, prompt: Prompt): void {
  const { id } = chat.getState();
  const copies = draftAttachmentsOf(prompt).map((sent) => ({ ...sent, id: crypto.randomUUID() }));
  editDraft(id, { attachments: [...draftOf(id).attachments, ...copies] });
  if (prompt.text !== '') addToDraft(id, prompt.text);
  focusComposer(chat);
}

export function startEditing(chat: ChatStore, turnId: string, prompt: Prompt): void {
  dropUnchangedPrompt(chat);
  setPutsBack(chat, null);
  attempt(callChat('chat.edit', { chatId: chat.getState().id, turnId }));
  copyToComposer(chat, prompt);
}

export function editLastPrompt(chat: ChatStore): void {
  const { turns, can } = chat.getState();
  const last = turns.findLast(({ prompt }) => prompt && !isReport(prompt));
  if (!last?.prompt) toast('This chat has no prompt to edit.');
  else if (!can.edit) toast('A prompt cannot be edited just now.');
  else startEditing(chat, last.id, last.prompt);
}

/** Words that the user has changed stay in the composer, as a new message. */
export function cancelEditing(chat: ChatStore): void {
  dropUnchangedPrompt(chat);
  setPutsBack(chat, null);
  attempt(callChat('chat.edit', { chatId: chat.getState().id, turnId: null }));
  focusComposer(chat);
}

/** The draft moves to a fork that ends before the turn which is being edited. */
export async function forkInstead(chat: ChatStore, turnId: string): Promise<void> {
  const chatId = chat.getState().id;
  const sent = draftOf(chatId);
  setPutsBack(chat, null);
  toast('Forking the chat…');
  await callSessions('sessions.fork', { chatId, point: { turnId, side: 'before' } });
  toast('This is the fork. The original is unchanged.');
  await callChat('chat.edit', { chatId, turnId: null });
  if (draftOf(chatId) === sent) editDraft(chatId, { text: '', attachments: [] });
}

function dropUnchangedPrompt(chat: ChatStore): void {
  const { id, editing, turns } = chat.getState();
  const prompt = turns.find((turn) => turn.id === editing?.turnId)?.prompt;
  const { text, attachments } = draftOf(id);
  if (prompt?.text !== text) return;
  const rest = [...attachments];
  for (const sent of draftAttachmentsOf(prompt)) {
    const place = rest.findLastIndex((attachment) => isCopyOf(sent, attachment));
    if (place < 0) return;
    rest.splice(place, 1);
  }
  // Comments on a diff stand by themselves. Any other attachment was added to these words.
  if (rest.every(({ type }) => type === 'comment')) editDraft(id, { text: '', attachments: rest });
}

function isCopyOf(sent: Attachment, copy: Attachment): boolean {
  return Object.entries(sent).every(([part, value]) => part === 'id' || Reflect.get(copy, part) === value);
}
