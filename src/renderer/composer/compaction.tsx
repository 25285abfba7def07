import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { AgentCommand, ChatView } from '#shared/chat';
import { minorOf } from '#shared/diagnosis';
import { sendMessage } from '../chat/drafts';
import { openDialog } from '../ui/dialog-store';
import { FormDialog } from '../ui/FormDialog';
import { attempt } from '../ui/toast-store';
import { callComposer, useArriving } from './attaching';

export const useCompacting = create<Record<string, boolean>>(() => ({}));

export function compressCommand({ session }: ChatView): AgentCommand | undefined {
  return (
    session.commands.find(({ name }) => name === 'compress') ?? session.commands.find(({ name }) => name === 'compact')
  );
}

export function canCompact({ id, turns, open, outbox, agent }: ChatView): boolean {
  const isBusy = open !== null || outbox.some(({ state }) => state === 'waiting') || useArriving.getState()[id]?.length;
  return turns.length > 0 && !isBusy && agent.type !== 'elsewhere' && !useCompacting.getState()[id];
}

export function compact(chatId: string, focus: string): void {
  useCompacting.setState({ [chatId]: true });
  attempt(
    callComposer('composer.compact', { chatId, focus }).finally(() => useCompacting.setState({ [chatId]: false })),
  );
}

export function askToCompact(chat: ChatView): void {
  if (!canCompact(chat)) return;
  if (chat.source !== 'acp') return compact(chat.id, '');
  openDialog(
    <FocusSheet
      title="Compact into a fresh chat"
      action="Summarise"
      takesFocus
      onSubmit={async (focus) => compact(chat.id, focus)}
    >
      <p>
        Hermes writes a summary, and a new chat starts from it. You can edit the summary first. This chat stays as it
        is.
      </p>
    </FocusSheet>,
  );
}

export function askToCompress(chat: ChatView): void {
  const command = compressCommand(chat);
  if (!command || !canCompact(chat)) return;
  const send = (focus: string): Promise<void> => sendMessage(chat.id, { text: `/${command.name} ${focus}`.trim() });
  openDialog(
    <FocusSheet title="Compress this chat" action="Compress" takesFocus={command.hint !== null} onSubmit={send}>
      <p>Hermes replaces the older messages in its context with a summary, and the chat goes on here.</p>
      {minorOf(chat.session.version) <= 17 && (
        <p className="warning">
          Hermes {chat.session.version} also erases those messages from its stored history. Export the chat first to
          keep them.
        </p>
      )}
    </FocusSheet>,
  );
}

interface Props {
  title: string;
  action: string;
  takesFocus: boolean;
  onSubmit: (focus: string) => Promise<void>;
  children: ReactNode;
}

function FocusSheet({ title, action, takesFocus, onSubmit, children }: Props): ReactNode {
  const [focus, setFocus] = useState('');
  return (
    <FormDialog title={title} action={action} onSubmit={() => onSubmit(focus)}>
      {children}
      {takesFocus && (
        <label className="field">
          Focus (optional)
          <input className="input" value={focus} onChange={({ target }) => setFocus(target.value)} />
        </label>
      )}
    </FormDialog>
  );
}
