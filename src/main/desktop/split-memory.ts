import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import { messageOf } from '#shared/failure';
import { onePane, type Split } from '#shared/split';
import { lastChat } from './first-chat';

type Keeper = Pick<Store, 'kept'>;

const panesSchema = z.array(
  z.object({ id: z.number(), chatId: z.string(), isStored: z.boolean(), folder: z.string().nullable() }),
);

function lastPanes(store: Keeper, { server, context }: Workspace): Kept<z.infer<typeof panesSchema>> {
  return store.kept(`last-panes:${server.id}:${context.hermes.profile ?? ''}`, panesSchema, []);
}

/** Failing to remember must not keep a chat from opening. */
export function rememberSplit(store: Keeper, workspace: Workspace, { panes, focused }: Split<Chat>): void {
  const factsOf = ({ view }: Chat): { isStored: boolean; folder: string | null } => ({
    isStored: view.sessionId !== null,
    folder: panes.length > 1 && view.sessionId === null ? view.folder : null,
  });
  try {
    lastChat(store, workspace).set({ id: focused.id, ...factsOf(focused) });
    const kept = lastPanes(store, workspace);
    if (panes.length > 1) kept.set(panes.map(({ id, chat }) => ({ id, chatId: chat.id, ...factsOf(chat) })));
    else if (kept.get().length > 0) kept.set([]);
  } catch (error) {
    workspace.context.log('app', `Could not remember the open chats: ${messageOf(error)}`);
  }
}

/** The panes as they were left, with `first` in the one that had the focus. A chat with nothing in it is made anew. */
export function restoredSplit(store: Keeper, workspace: Workspace, first: Chat): Split<Chat> {
  const stored = lastPanes(store, workspace).get();
  const focusedId = lastChat(store, workspace).get()?.id;
  const firstAt = [first.id, focusedId].map((id) => stored.find(({ chatId }) => chatId === id)).find(Boolean);
  if (!firstAt) return onePane(first);
  const reopen = ({ chatId, isStored, folder }: typeof firstAt): Chat =>
    isStored || workspace.context.index.find(chatId) ? workspace.open(chatId) : workspace.create(randomUUID(), folder);
  const panes = stored.map((pane) => ({ id: pane.id, chat: pane === firstAt ? first : reopen(pane) }));
  return { panes, focused: first };
}
