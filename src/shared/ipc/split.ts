import { z } from 'zod';
import type { ChatView, Draft } from '../chat';
import type { ChatPatch } from '../chat-patch';
import type { Split } from '../split';
import { call } from './call';
import { id, inChat } from './chat';

/** The whole of a chat. The patches that follow it are against this view. */
export interface ChatSnapshot {
  view: ChatView;
  draft: Draft;
}

export interface SplitSnapshot {
  /** By chat id. */
  split: Split<string>;
  /** The chats that had no pane before, except those that were kept: a patch has just brought those up to date. */
  entered: ChatSnapshot[];
  /** The chats that have left their pane, and whose copies the page must keep. They get no patches meanwhile. */
  kept: string[];
  /** The last of the page's steps that this takes in. */
  step: number;
}

/** The page shows each change of its panes at once, and numbers it, to know which answers are out of date. */
const paneStep = inChat.extend({ step: z.number().int() });

export const splitCalls = {
  /** A page asks this when it loads. It ends the watches of the page before. */
  'chat.current': call(z.void()).returns<SplitSnapshot>(),
  /** The window names a new chat itself, so that typing never waits for an answer. */
  'chat.create': call(paneStep.extend({ folder: z.string().nullable(), beside: z.boolean() })),
  /** Gives that chat the focus. A chat in a pane is always watched. */
  'chat.show': call(paneStep.extend({ beside: z.boolean() })),
  'chat.closePane': call(paneStep),
  /** The chats that have a pane, and are under the terminal or a side pane, or have no room. */
  'chat.hidden': call(z.array(id)),
  /** Watches a chat, in a pane or not. The page names the watch, since `chatId` may be a session's id. */
  'chat.watch': call(inChat.extend({ watchId: id })),
  'chat.unwatch': call(z.object({ watchId: id })),
};

export interface SplitPushes {
  'chat.shown': SplitSnapshot;
  /** The answer to `chat.watch`. It is a push so that it keeps its order among the patches. */
  'chat.watched': ChatSnapshot & { watchId: string };
  /** Its watches have ended. */
  'chat.deleted': { chatId: string };
  'chat.changed': { chatId: string; patch: ChatPatch };
}
