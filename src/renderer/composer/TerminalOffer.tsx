import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { parseSlash } from '#shared/slash';
import { useChat, useChatStore } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { typeInTerminal } from '../terminal/terminal-store';
import { IconButton } from '../ui/IconButton';

/** For a command that only Hermes's CLI has. What was typed is still in the composer. */
export function TerminalOffer({ command, onDone }: { command: string; onDone: () => void }): ReactNode {
  const chat = useChatStore();
  const canContinue = useChat(({ can }) => can.continueInTerminal);
  const isWorking = useChat(({ can }) => can.stop);
  const hasWork = useChat(({ work }) => work.isRunning);
  const open = (): void => {
    runCommand('continue-in-terminal', chat);
    typeInTerminal(command, chat);
    onDone();
  };
  return (
    <div className="notice">
      <p role="status">
        <code>/{parseSlash(command)?.name}</code> works only in Hermes's terminal, so it was not sent.
        {isWorking && ' You can go there once this reply has ended.'}
        {!isWorking && !canContinue && hasWork && ' You can go there once the work in the background has ended.'}
      </p>
      <button type="button" className="button" disabled={!canContinue} onClick={open}>
        Continue in Terminal
      </button>
      <IconButton label="Dismiss" icon={X} onClick={onDone} />
    </div>
  );
}
