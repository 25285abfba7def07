import { continueAfresh } from '#main/chat/carry-over';
import { FileIndexes } from '#main/chat/file-index/file-indexes';
import type { Workspace } from '#main/chat/workspace';
import { upload } from '#main/hermes/uploads';
import { readUserCommands } from '#main/hermes/user-commands';
import type { FolderEntry } from '#main/host/host';
import { resolveIn } from '#main/host/paths';
import { composed } from '#shared/fuzzy';
import { composerCalls } from '#shared/ipc/composer';
import { prepareImage } from '../images';
import type { PageChannel } from '../page-channel';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  chats: Pick<WatchedChats, 'replace'>;
  signal: AbortSignal;
}

const MAX_COMPLETIONS = 50;

export function serveComposer({ page, workspace, chats, signal }: Parts): void {
  const { hermes } = workspace.context;
  const { host } = hermes;
  const compacting = new Set<string>();
  const indexes = new FileIndexes(host, workspace.context.snapshots, signal);
  const folderOf = (chatId: string): Promise<string> => workspace.open(chatId).details.fullFolder(signal);
  // Each key asks for a listing. In a huge or distant folder, those that come meanwhile share the one under way.
  const listings = new Map<string, Promise<FolderEntry[]>>();
  const list = (folder: string): Promise<FolderEntry[]> => {
    const listing = listings.get(folder) ?? host.list(folder, signal).finally(() => listings.delete(folder));
    listings.set(folder, listing);
    return listing;
  };

  page.serve(composerCalls, {
    'composer.commands': async ({ chatId }) => {
      workspace.open(chatId).relistCommands();
      return readUserCommands(hermes, await folderOf(chatId), signal);
    },
    'composer.paths': async ({ chatId, start }) => {
      const within = start.slice(0, start.lastIndexOf('/') + 1);
      const typed = composed(start.slice(within.length)).toLowerCase();
      const folder = resolveIn(await host.facts(signal), await folderOf(chatId), within);
      // The user typed this share's name.
      if (within.startsWith('/')) host.allow(folder);
      return (await list(folder).catch(() => []))
        .filter(({ name }) => composed(name).toLowerCase().startsWith(typed) && (typed !== '' || !name.startsWith('.')))
        .map(({ name, type }) => within + name + (type === 'folder' ? '/' : ''))
        .sort()
        .slice(0, MAX_COMPLETIONS);
    },
    'composer.indexFiles': async ({ chatId }) => indexes.of(await folderOf(chatId)).refresh(),
    'composer.findFiles': async ({ chatId, query }) => indexes.of(await folderOf(chatId)).find(query, MAX_COMPLETIONS),
    'composer.prepareImage': ({ name, bytes, maxChars }) => prepareImage(name, bytes, maxChars),
    'composer.upload': ({ name, bytes }) => upload(hermes, name, bytes, signal),
    'composer.compact': async ({ chatId, focus }) => {
      const chat = workspace.open(chatId);
      if (compacting.has(chat.id) || !chat.view.can.compact) return;
      compacting.add(chat.id);
      const fresh = await continueAfresh(workspace, chat, focus).finally(() => compacting.delete(chat.id));
      if (fresh) chats.replace(chat, fresh);
      workspace.historyChanged.emit();
    },
  });
}
