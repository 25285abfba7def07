import { continueAfresh } from '#main/chat/carry-over';
import type { Workspace } from '#main/chat/workspace';
import { upload } from '#main/hermes/uploads';
import { readUserCommands } from '#main/hermes/user-commands';
import { expandHome, pathsOf } from '#main/host/paths';
import { run } from '#main/host/run';
import { FailureError } from '#shared/failure';
import { composerCalls } from '#shared/ipc/composer';
import { prepareImage } from '../images';
import type { PageChannel } from '../page-channel';
import type { WatchedChats } from '../watched-chats';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  chats: Pick<WatchedChats, 'focused' | 'focus'>;
  signal: AbortSignal;
}

/** As in Hermes's own CLI. */
const QUICK_COMMAND_MS = 30_000;

const MAX_COMPLETIONS = 50;

export function serveComposer({ page, workspace, chats, signal }: Parts): void {
  const { hermes } = workspace.context;
  const { host } = hermes;
  const compacting = new Set<string>();
  const folderOf = async (chatId: string): Promise<string> =>
    expandHome(await host.facts(signal), workspace.open(chatId).view.folder ?? '~');

  page.serve(composerCalls, {
    'composer.commands': async ({ chatId }) => readUserCommands(hermes, await folderOf(chatId), signal),
    'composer.runQuick': async ({ chatId, name }) => {
      const { commands } = await readUserCommands(hermes, null, signal);
      const command = commands.find((known) => known.name === name && known.type === 'exec')?.body;
      if (!command)
        throw new FailureError({
          kind: 'not-found',
          cause: `config.yaml has no quick command ${name}.`,
          remedy: 'Check the file.',
        });
      const shell = (await host.facts(signal)).platform === 'win32' ? ['cmd', '/c'] : ['/bin/sh', '-c'];
      const { stdout, stderr, code } = await run(
        host,
        { argv: [...shell, command], cwd: await folderOf(chatId) },
        signal,
        { timeoutMs: QUICK_COMMAND_MS },
      );
      const text = [(stdout + stderr).trimEnd(), code === 0 ? '' : `Exit code ${code}`].filter(Boolean).join('\n');
      workspace.open(chatId).notify({ type: 'output', command: `/${name}`, text: text || 'It printed nothing.' });
    },
    'composer.paths': async ({ chatId, start }) => {
      const within = start.slice(0, start.lastIndexOf('/') + 1);
      const typed = start.slice(within.length).toLowerCase();
      const folder = pathsOf(await host.facts(signal)).resolve(await folderOf(chatId), within);
      return (await host.list(folder, signal).catch(() => []))
        .filter(({ name }) => name.toLowerCase().startsWith(typed) && (typed !== '' || !name.startsWith('.')))
        .map(({ name, type }) => within + name + (type === 'folder' ? '/' : ''))
        .sort()
        .slice(0, MAX_COMPLETIONS);
    },
    'composer.prepareImage': ({ name, bytes, maxChars }) => prepareImage(name, bytes, maxChars),
    'composer.upload': ({ name, bytes }) => upload(hermes, name, bytes, signal),
    'composer.compact': async ({ chatId, focus }) => {
      const chat = workspace.open(chatId);
      if (compacting.has(chat.id) || chat.view.open) return;
      compacting.add(chat.id);
      const fresh = await continueAfresh(workspace, chat, focus).finally(() => compacting.delete(chat.id));
      if (fresh && chats.focused === chat) chats.focus(fresh);
      workspace.historyChanged.emit();
    },
  });
}
