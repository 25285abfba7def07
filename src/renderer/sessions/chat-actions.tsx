import { type ReactNode, useState } from 'react';
import type { ForkPoint } from '#shared/chat';
import { closeDialog, openDialog } from '../ui/dialog-store';
import { FormDialog } from '../ui/FormDialog';
import { attempt, toast } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { describeFailures, forEachChat, type Named } from './batch';
import { deselect } from './selection';
import { callSessions, noteEdit } from './session-store';

export function forkChat(chatId: string, point?: ForkPoint): void {
  toast('Forking the chat…');
  attempt(
    callSessions('sessions.fork', { chatId, point }).then((hasFocus) =>
      toast(`${hasFocus ? 'This is the fork' : 'The fork is ready'}. The original is unchanged.`),
    ),
  );
}

export function exportChat(chatId: string, format: 'md' | 'json'): void {
  attempt(callSessions('sessions.export', { chatId, format }).then((path) => path && toast(`Saved to ${path}`)));
}

export function askToRename(chatId: string, title: string): void {
  openDialog(<Rename chatId={chatId} old={title} />);
}

export function askToDelete(chatId: string, title: string): void {
  openDialog(
    <FormDialog title="Delete this chat?" action="Delete" onSubmit={() => deleteChat(chatId)}>
      <p>
        <bdi>“{title}”</bdi> will be removed from Hermes for good. If it is working, it is stopped first.
      </p>
      <GatewayWarning />
    </FormDialog>,
  );
}

export function askToDeleteAll(chats: Named[]): void {
  const [only] = chats;
  if (chats.length > 1) openDialog(<DeleteSeveral chats={chats} />);
  else if (only) askToDelete(only.chatId, only.title);
}

async function deleteChat(chatId: string): Promise<void> {
  await callSessions('sessions.delete', { chatId });
  deselect([chatId]);
  noteEdit();
}

/** Closing it spares the chats whose turn has not come. Those that Hermes refuses stay selected. */
function DeleteSeveral({ chats }: { chats: Named[] }): ReactNode {
  const [closed] = useState(() => new AbortController());
  const [current, setCurrent] = useState<Named | null>(null);
  const close = (): void => {
    if (!closed.signal.aborted) closeDialog();
    closed.abort();
  };
  const deleteNext = (chat: Named): Promise<void> => {
    setCurrent(chat);
    return deleteChat(chat.chatId);
  };
  const deleteAll = async (): Promise<void> => {
    const outcome = await forEachChat(chats, deleteNext, closed.signal);
    const failures = describeFailures(['delete', 'deleted'], outcome);
    if (failures) toast(failures.text, failures.remedy);
    else toast(`Deleted ${outcome.done.length} of ${chats.length} chats`);
  };
  return (
    <FormDialog title={`Delete ${chats.length} chats?`} action="Delete" onSubmit={deleteAll} onClose={close}>
      <p>These will be removed from Hermes for good. A chat that is working is stopped first.</p>
      <ul className="chat-titles" tabIndex={0} aria-label="Chats to delete">
        {chats.map(({ chatId, title }) => (
          <li key={chatId} className="clipped" dir="auto">
            {title}
          </li>
        ))}
      </ul>
      <GatewayWarning />
      {current && (
        <p className="quiet" role="status">
          Deleting {chats.indexOf(current) + 1} of {chats.length}…
        </p>
      )}
    </FormDialog>
  );
}

function Rename({ chatId, old }: { chatId: string; old: string }): ReactNode {
  const [title, setTitle] = useState(old);
  return (
    <FormDialog
      title="Rename chat"
      action="Rename"
      onSubmit={() => callSessions('sessions.rename', { chatId, title }).then(noteEdit)}
    >
      <input
        className="input"
        aria-label="Title"
        dir="auto"
        required
        pattern=".*\S.*"
        maxLength={100}
        value={title}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTitle(target.value)}
      />
      <GatewayWarning />
    </FormDialog>
  );
}

/** @released */
export function GatewayWarning(): ReactNode {
  const { value: atRisk } = useAnswer('', () => callSessions('sessions.gatewayAtRisk', undefined));
  return (
    atRisk && (
      <p className="warning" role="alert">
        A Hermes gateway is running. On 0.21, users report that a Hermes command like this one can stop the gateway from
        saving. It is safest to stop the gateway first.
      </p>
    )
  );
}
