import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';

const lastChatSchema = z.object({ id: z.string(), isStored: z.boolean() }).nullable();

export function lastChat(store: Store, { server, context }: Workspace): Kept<z.infer<typeof lastChatSchema>> {
  return store.kept(`last-chat:${server.id}:${context.hermes.profile ?? ''}`, lastChatSchema, null);
}

/** The chat that was in front last time, unless a folder is asked for. */
export function firstChat(store: Store, workspace: Workspace, folder: string | null): Chat {
  const last = folder === null ? lastChat(store, workspace).get() : null;
  if (last && (last.isStored || workspace.context.index.find(last.id))) return workspace.open(last.id);
  return workspace.create(randomUUID(), folder);
}
