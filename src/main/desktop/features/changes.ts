import type { Changes } from '#main/chat/changes/changes';
import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import { changeCalls } from '#shared/ipc/changes';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'open' | 'chats'>;
  store: Pick<Store, 'settingsChanged'>;
  signal: AbortSignal;
}

export function serveChanges({ page, workspace, store, signal }: Parts): void {
  const of = (chatId: string): Changes => workspace.open(chatId).changes;
  store.settingsChanged.add(() => workspace.chats.forEach(({ changes }) => changes.noteSettings()), signal);

  page.serve(changeCalls, {
    'changes.list': ({ chatId, setId }) => of(chatId).lists.list(setId),
    'changes.read': ({ chatId, setId, file }) => of(chatId).lists.read(setId, file),
    'changes.listSince': ({ chatId, turnId }) => of(chatId).listSince(turnId),
    'changes.undo': ({ chatId, target, choices }) => of(chatId).undoer.undo(target, new Map(choices)),
    'changes.redo': ({ chatId, target, choices }) => of(chatId).undoer.redo(target, new Map(choices)),
    'changes.undoSince': ({ chatId, turnId, choices }) => of(chatId).undoSince(turnId, new Map(choices)),
    'changes.recover': ({ chatId, undoId, how, choices }) => of(chatId).undoer.recover(undoId, how, new Map(choices)),
    'changes.cancelUndo': ({ chatId }) => of(chatId).undoer.cancel(),
    'changes.goOn': ({ chatId }) => of(chatId).goOn(),
  });
}
