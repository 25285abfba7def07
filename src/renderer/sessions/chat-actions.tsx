import { type ReactNode, useState } from 'react';
import type { ForkPoint } from '#shared/chat';
import { openDialog } from '../ui/dialog-store';
import { FormDialog } from '../ui/FormDialog';
import { attempt, toast } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callSessions } from './session-store';

export function pinChat(sessionId: string, pinned: boolean): void {
  attempt(callSessions('sessions.pin', { sessionId, pinned }));
}

export function forkChat(chatId: string, point?: ForkPoint): void {
  toast('Forking the chat…');
  attempt(
    callSessions('sessions.fork', { chatId, point }).then(() => toast('This is the fork. The original is unchanged.')),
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
    <FormDialog title="Delete this chat?" action="Delete" onSubmit={() => callSessions('sessions.delete', { chatId })}>
      <p>
        <bdi>“{title}”</bdi> will be removed from Hermes for good. If it is working, it is stopped first.
      </p>
      <GatewayWarning />
    </FormDialog>,
  );
}

function Rename({ chatId, old }: { chatId: string; old: string }): ReactNode {
  const [title, setTitle] = useState(old);
  return (
    <FormDialog title="Rename chat" action="Rename" onSubmit={() => callSessions('sessions.rename', { chatId, title })}>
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
