import { isSubagent } from '#main/hermes/history/sources';
import { imagesOf, type Part, type Turn } from '#shared/transcript/model';
import type { Chat } from './chat';

/** No more than the idle agents that a workspace keeps, so that ending a surplus agent seldom takes one of these. */
const MAX_CHATS = 3;

/** For all of them together. It is about twice the text of 10,000 messages. */
const MAX_CHARS = 12_000_000;

const sizes = new WeakMap<Turn, number>();

/** Of the chats that were left, oldest first, those that stay in memory as they are, for the user to come back to. */
export function recentOf(left: Chat[]): Chat[] {
  const recent: Chat[] = [];
  let room = MAX_CHARS;
  for (const chat of left.toReversed()) {
    const { sessionId, source, turns } = chat.view;
    const chars = turns.reduce((sum, turn) => sum + charsIn(turn), 0);
    if (sessionId === null || isSubagent(source) || chars > room || recent.length === MAX_CHATS) continue;
    recent.unshift(chat);
    room -= chars;
  }
  return recent;
}

function charsIn(turn: Turn): number {
  const known = sizes.get(turn);
  if (known !== undefined) return known;
  const images = imagesOf(turn.prompt ?? {}).map(({ url }) => url);
  const texts = [turn.prompt?.text, ...images, ...turn.parts.flatMap(textsIn)];
  const chars = texts.reduce((sum, text) => sum + (text?.length ?? 0), 0);
  sizes.set(turn, chars);
  return chars;
}

function textsIn(part: Part): (string | undefined)[] {
  if (part.type !== 'tool') return [part.text];
  const diffs = (part.diffs ?? []).flatMap((diff) => ('patch' in diff ? diff.patch : [diff.oldText, diff.newText]));
  return [part.title, part.args, part.output, part.liveOutput, ...diffs];
}
