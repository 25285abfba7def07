import { useCallback, useSyncExternalStore } from 'react';
import { callFiles } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { FileVersions } from './file-versions';
import { usePathOrigin } from './open-file';

const byChat = new WeakMap<ChatStore, FileVersions>();

function versionsOf(chat: ChatStore): FileVersions {
  const versions =
    byChat.get(chat) ?? new FileVersions(chat, (folder, paths) => callFiles('files.versions', { folder, paths }));
  byChat.set(chat, versions);
  return versions;
}

/** A value that changes when the file does. Null where there is no such file, and undefined until that is known. */
export function useFileVersion(path: string | undefined): string | null | undefined {
  const { chat, folder } = usePathOrigin();
  const subscribe = useCallback(
    (listener: () => void) => (path ? versionsOf(chat).watch(folder, path, listener) : () => undefined),
    [chat, folder, path],
  );
  const current = (): string | null | undefined => (path ? versionsOf(chat).get(folder, path) : null);
  return useSyncExternalStore(subscribe, current, current);
}
