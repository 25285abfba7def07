import { ModelInventory } from '#main/chat/model-inventory';
import { changeDefaults } from '#main/chat/new-chat-defaults';
import { readDefaults } from '#main/chat/profile-choices';
import type { Workspace } from '#main/chat/workspace';
import type { Store } from '#main/store/store';
import { choiceCalls } from '#shared/ipc/choices';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'context' | 'chats'>;
  store: Pick<Store, 'changeSettings'>;
  signal: AbortSignal;
}

export function serveChoices({ page, workspace, store, signal }: Parts): void {
  const inventory = new ModelInventory(workspace.context, signal);
  page.serve(choiceCalls, {
    'choices.knownModels': () => inventory.known(),
    'choices.findModels': ({ refresh }) => inventory.find(refresh),
    'choices.defaults': () => readDefaults(workspace.context),
    'choices.setDefaults': (change) => changeDefaults(workspace, (settings) => store.changeSettings(settings), change),
  });
}
