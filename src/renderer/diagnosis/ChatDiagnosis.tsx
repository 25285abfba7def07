import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { McpStatus } from '#shared/chat';
import type { ModelChoice } from '#shared/diagnosis';
import { callChat } from '../chat/calls';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { callWindow } from '../shell/window-store';
import { formatElapsed } from '../ui/clock';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { Sentence } from '../ui/Sentence';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { applyToAgent, callDiagnosis, useConfig } from './config-store';

/** What the user has read and put away, for as long as the window is open. */
const useDismissed = create<Record<string, boolean>>(() => ({}));

/** Why the chat is slow, or may not do what the user expects. */
export function ChatDiagnosis(): ReactNode {
  const chat = useChatStore();
  const mcp = useChat((view) => view.session.mcp);
  const version = useChat((view) => view.session.version);
  const { config, failure } = useConfig();
  const faults = useChat((view) => view.session.faults);
  const mismatch = config?.mismatch;
  const fix = (choice: ModelChoice): void => attempt(applyToAgent(chat, callDiagnosis('diagnosis.saveModel', choice)));
  return (
    <>
      {failure?.kind === 'invalid' && <FailureCard failure={failure} />}
      <ShellTrouble />
      {mcp.map((server) => server.troubleSince !== undefined && <McpTrouble key={server.name} server={server} />)}
      {mismatch && (
        <Remark
          id={`model ${mismatch.model}`}
          text={`Your model is ${mismatch.model}, but your provider is ${mismatch.provider}.`}
        >
          <button type="button" className="link-button" onClick={() => fix(mismatch.switchProvider)}>
            Use provider {mismatch.switchProvider.provider}
          </button>
          <button type="button" className="link-button" onClick={() => fix(mismatch.dropPrefix)}>
            Keep {mismatch.provider}, drop the prefix
          </button>
        </Remark>
      )}
      {config?.approvalsOff && (
        <Remark
          id="approvals"
          text="Approvals are turned off in config.yaml, so Hermes runs risky commands without asking."
        />
      )}
      {faults.length > 0 && <Remark id="faults" text={`Hermes ${version} has known faults. ${faults.join(' ')}`} />}
    </>
  );
}

function Remark({ id, text, children }: { id: string; text: string; children?: ReactNode }): ReactNode {
  if (useDismissed((dismissed) => dismissed[id])) return null;
  return (
    <div className="notice remark">
      <div className="grow">
        <p role="status">
          <Sentence text={text} />
        </p>
        {children && <div className="actions">{children}</div>}
      </div>
      <IconButton label="Dismiss" icon={X} onClick={() => useDismissed.setState({ [id]: true })} />
    </div>
  );
}

/** Hermes was found without the login shell's PATH, but its tools may need it. */
function ShellTrouble(): ReactNode {
  const chatId = useChat(({ id }) => id);
  const isReady = useChat(({ agent }) => agent.type === 'ready');
  const isWorking = useChat(({ can }) => can.stop);
  const { value: trouble, isStale } = useAnswer(String(isReady), () => callWindow('window.shellTrouble', undefined));
  if (!isReady || isStale || !trouble) return null;
  return (
    <Remark id="shell" text={trouble}>
      <button
        type="button"
        className="link-button"
        disabled={isWorking}
        onClick={() => attempt(callChat('chat.restart', { chatId }))}
      >
        Retry
      </button>
    </Remark>
  );
}

function McpTrouble({ server: { name, state, costMs = 0, error } }: { server: McpStatus }): ReactNode {
  const chat = useChatStore();
  const [showsEntry, setShowsEntry] = useState(false);
  const { value: diagnosis } = useAnswer(state.type, () => callDiagnosis('diagnosis.mcp', name));
  const news =
    state.type === 'retrying'
      ? `Hermes is retrying the MCP server ${name} (attempt ${state.attempt}).`
      : `The MCP server ${name} ${state.type === 'failed' ? 'failed' : 'connected late'}, and added ${formatElapsed(costMs)} to startup.`;
  const why = diagnosis && state.type !== 'connected' ? ` ${diagnosis.cause} ${diagnosis.remedy}` : '';
  return (
    <Remark id={`mcp ${name}`} text={news + why}>
      <button
        type="button"
        className="link-button"
        aria-label={`Disable ${name}`}
        onClick={() => enableMcp(chat, name, false)}
      >
        Disable
      </button>
      <button
        type="button"
        className="link-button"
        aria-expanded={showsEntry}
        onClick={() => setShowsEntry(!showsEntry)}
      >
        Show config
      </button>
      {showsEntry && (
        <pre className="well">
          {diagnosis?.entry}
          {error && `\n# ${error}`}
        </pre>
      )}
    </Remark>
  );
}

export function enableMcp(chat: ChatStore, name: string, enabled: boolean): void {
  attempt(applyToAgent(chat, callDiagnosis('diagnosis.enableMcp', { name, enabled })));
}
