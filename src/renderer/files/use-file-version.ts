import { useCallback, useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { callFiles } from '../chat/calls';
import { type ChatStore, perChat } from '../chat/chat-store';
import { useLink } from '../servers/link-store';
import { FileVersions } from './file-versions';
import { usePathOrigin } from './open-file';

const versionsOf = perChat(
  (chat) => new FileVersions(chat, (folder, paths) => callFiles('files.versions', { folder, paths })),
);

/** How many shares the user has agreed to in this window. */
export const useAllowedShares = create(() => 0);

export async function allowShare(chat: ChatStore, root: string): Promise<void> {
  await callFiles('files.allowShare', root);
  useAllowedShares.setState((count) => count + 1, true);
  versionsOf(chat).refresh();
}

/** A value that changes when the file does. Null where there is no such file, and undefined until that is known. */
export function useFileVersion(path: string | undefined): string | null | undefined {
  const { chat, folder } = usePathOrigin();
  // A server that is out of reach is asked when it is back.
  const canAsk = useLink(({ status }) => status === null || status.type === 'connected');
  const subscribe = useCallback(
    (listener: () => void) => (path && canAsk ? versionsOf(chat).watch(folder, path, listener) : () => undefined),
    [chat, folder, path, canAsk],
  );
  const current = (): string | null | undefined => (path ? versionsOf(chat).get(folder, path) : null);
  return useSyncExternalStore(subscribe, current, current);
}
