import pLimit from 'p-limit';
import type { Workspace } from '#main/chat/workspace';
import { SampleMemory } from '#main/demo/sample-memory';
import { changeEntry, readMemory } from '#main/hermes/memory/entries';
import { readSoul, saveSoul } from '#main/hermes/memory/soul';
import { type Failure, toFailure } from '#shared/failure';
import { memoryCalls } from '#shared/ipc/memory';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  signal: AbortSignal;
}

export function serveMemory({ page, workspace, signal }: Parts): void {
  const { hermes } = workspace.context;
  const sample = workspace.server.kind === 'demo' ? new SampleMemory() : null;
  // The page shows the last answer that it gets, which must then be the newest.
  const inTurn = pLimit(1);
  const write = async (change: () => Promise<void> | void): Promise<void> => {
    await inTurn(change);
    restartBlankChats(workspace);
  };
  page.serve(memoryCalls, {
    'memory.read': () =>
      inTurn(async () => ({
        // This comes first, since Hermes writes its default SOUL.md when it loads its settings.
        memory: await outcomeOf(async () => sample?.read() ?? readMemory(hermes, signal)),
        soul: await outcomeOf(() => readSoul(hermes, signal)),
      })),
    'memory.changeEntry': (change) =>
      write(() => (sample ? sample.change(change) : changeEntry(hermes, change, signal))),
    'memory.saveSoul': ({ old, text }) => write(() => saveSoul(hermes, old, text, signal)),
  });
}

/** A chat's agent starts, and reads the memory, before the first message. To the user, such a chat is still new. */
function restartBlankChats(workspace: Workspace): void {
  for (const chat of workspace.chats) {
    if (chat.view.sessionId !== null || chat.view.activity !== 'idle') continue;
    chat.command({ type: 'retire' });
    if (workspace.isWatched(chat)) chat.command({ type: 'wanted' });
  }
}

function outcomeOf<Value>(read: () => Promise<Value>): Promise<{ value: Value } | { failure: Failure }> {
  return read().then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: toFailure(error) }),
  );
}
