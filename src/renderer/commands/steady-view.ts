import type { ChatView } from '#shared/chat';
import { replyText } from '#shared/transcript/model';

type SteadyView = Omit<ChatView, 'open'> & { hasTurn: boolean; hasWords: boolean };

/** All of a chat that the palette's entries depend on. Its fields stay the same while a reply streams. */
export function steadyView({ open, ...rest }: ChatView): SteadyView {
  return { ...rest, hasTurn: open !== null, hasWords: open !== null && replyText(open) !== '' };
}
