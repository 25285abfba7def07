import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import { chatsWithUnfinishedUndo } from '#main/store/change-records';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import { ServerList } from './server-list';

export interface Opening {
  /** Starts a new chat, where otherwise the last one would come back. */
  fresh?: boolean;
  folder?: string;
  profile?: string;
}

/** `folder` is set for a chat of a split, to make it anew there if nothing of it was saved. */
const lastChatSchema = z.object({ id: z.string(), isStored: z.boolean(), folder: z.string().nullish() }).nullable();

export function lastChat(
  store: Pick<Store, 'kept'>,
  { server, context }: Workspace,
): Kept<z.infer<typeof lastChatSchema>> {
  return store.kept(`last-chat:${server.id}:${context.hermes.profile ?? ''}`, lastChatSchema, null);
}

export function firstChat(store: Store, workspace: Workspace, { fresh, folder }: Opening): Chat {
  // A folder that an undo left half written matters more than where the user was.
  const { profile } = workspace.context.hermes;
  const [interrupted] = fresh ? [] : chatsWithUnfinishedUndo(store.database, workspace.server.id, profile);
  if (interrupted !== undefined) return workspace.open(interrupted);
  const last = fresh ? null : lastChat(store, workspace).get();
  if (last && (last.isStored || workspace.context.index.find(last.id))) return workspace.open(last.id);
  const server = new ServerList(store).find(workspace.server.id);
  return workspace.create(randomUUID(), folder ?? last?.folder ?? (server ? server.folder || '~' : null));
}
