import { randomUUID } from 'node:crypto';
import { commentsOf } from '#shared/comments';
import { FailureError } from '#shared/failure';
import { replyText, type Turn } from '#shared/transcript/model';
import { wordingOf } from '#shared/wording';
import type { Chat } from './chat';
import type { Workspace } from './workspace';

const SHORT_EXCERPT = { chars: 6000, messageChars: 1500 };

const SUMMARY_REQUEST =
  'Write a summary of this chat from which a fresh one can go on: the goal, what was decided and done, the files and ' +
  'commands that matter, and what is still open. Use no tools, and reply with the summary alone.';

/**
 * Makes a fresh chat whose draft holds what matters of this one. The carry-over lives in that draft and nowhere else,
 * so it can reach no other chat. Null if the user stopped it.
 */
export async function continueAfresh(workspace: Workspace, chat: Chat, focus: string): Promise<Chat | null> {
  const { can, copy } = chat.view;
  const text = can.send && !copy ? await summary(chat, focus) : await excerpt(chat);
  return text === null ? null : carryOver(workspace, chat, text, 'continued');
}

/** A fresh chat whose draft has this text of the other. `kind` follows that one's title. */
export function carryOver(workspace: Workspace, chat: Chat, text: string, kind: string): Chat {
  const { folder, title } = chat.view;
  const fromTitle = title ?? 'Untitled chat';
  const fresh = workspace.create(randomUUID(), folder);
  const { modelId, options } = chat.details.entry;
  fresh.details.change({ title: `${fromTitle} (${kind})`, modelId, options });
  fresh.saveDraft({ attachments: [{ type: 'carry-over', id: randomUUID(), text, fromChatId: chat.id, fromTitle }] });
  return fresh;
}

async function summary(chat: Chat, focus: string): Promise<string | null> {
  const id = randomUUID();
  const about = focus === '' ? '' : ` Focus on: ${focus}`;
  const { promise, resolve } = Promise.withResolvers<Turn | null>();
  const listening = new AbortController();
  chat.turnEnded.add((turn) => turn.id === id && resolve(turn), listening.signal);
  chat.changed.add(({ outbox, open }) => {
    const unsent = outbox.find(({ message }) => message.id === id);
    if (open?.id === id || unsent?.state === 'waiting') return;
    chat.command({ type: 'taken-back', messageIds: [id] });
    resolve(null);
  }, listening.signal);
  chat.send({
    id,
    text: `Summarise this chat for a fresh start.${about}`,
    sentAs: SUMMARY_REQUEST + about,
    ours: true,
  });
  const turn = await promise.finally(() => listening.abort());

  if (!turn || turn.outcome.type === 'stopped') return null;
  if (turn.outcome.type === 'done' && replyText(turn) !== '') return replyText(turn);
  throw noCarryOver('Hermes gave no summary, so no new chat was started.');
}

async function excerpt({ timeline }: Chat): Promise<string> {
  await timeline.idle();
  return excerptOf(timeline.turns, SHORT_EXCERPT);
}

/** The newest prompts and replies that fit. */
export function excerptOf(turns: Turn[], { chars, messageChars }: typeof SHORT_EXCERPT): string {
  const cut = (text: string): string => (text.length > messageChars ? `${text.slice(0, messageChars)}…` : text);
  const messages = turns.flatMap((turn) => [
    ...(turn.prompt
      ? [`User: ${cut(wordingOf({ text: turn.prompt.text, attachments: commentsOf(turn.prompt) }))}`]
      : []),
    ...(replyText(turn) ? [`Hermes: ${cut(replyText(turn))}`] : []),
  ]);
  let size = 0;
  const kept = messages.slice(messages.findLastIndex((message) => (size += message.length) > chars) + 1);
  if (kept.length === 0) throw noCarryOver('This chat has nothing to carry over.');
  return kept.join('\n\n');
}

function noCarryOver(cause: string): FailureError {
  return new FailureError({ kind: 'empty-reply', cause, remedy: 'This chat is as it was. Try again.' });
}
