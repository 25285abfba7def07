import type { ReactNode } from 'react';
import { type Activity, RECONNECT_DELAYS_MS, type StartPhase } from '#shared/chat';
import { needsProvider } from '#shared/setup';
import { runCommand } from '../commands/actions';
import { useLink } from '../servers/link-store';
import { FolderMenu } from '../servers/FolderMenu';
import { askForProvider, ProviderSetup } from '../setup/ask-for-provider';
import { useNow } from '../ui/clock';
import { Elapsed } from '../ui/Elapsed';
import { FailureCard } from '../ui/FailureCard';
import { late } from '../ui/late';
import { attempt } from '../ui/toast-store';
import { callChat } from './calls';
import { useChat, useChatStore } from './chat-store';

const HermesMissing = late(() => import('./HermesMissing'));

const PHASES: Record<StartPhase, string> = {
  spawning: 'Starting Hermes',
  authenticating: 'Signing in',
  session: 'Opening the chat',
  history: 'Reading earlier messages',
};

const ACTIVITIES: Partial<Record<Activity, string>> = {
  'no-room': 'Too many chats are working at once. This one goes on when another is done.',
  'other-window': 'Another window is working in this chat. This one goes on when that is done.',
  working: 'Working',
  'needs-you': 'Waiting for you',
  following: 'Working on a turn begun earlier or elsewhere',
  'turn-lost': 'Waiting for you to discard the lost turn',
  summarising: 'Summarising for a fresh chat…',
  stopping: 'Stopping…',
};

/** Hermes answers a cancel within a second, also when it has to kill a command. */
const STOP_OVERDUE_MS = 4000;

function tell(chatId: string, name: 'chat.restart' | 'chat.cancelStart'): void {
  attempt(callChat(name, { chatId }));
}

const showLog = (): void => runCommand('logs');

/** One line under the composer. It is always there, so that nothing moves when Hermes becomes ready. */
export function AgentStatusLine(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const agent = useChat((chat) => chat.agent);
  const stoppingSince = useChat((chat) => chat.stoppingSince);
  const activity = useChat((chat) => chat.activity);
  const loadingTools = useChat((chat) => chat.history.loading === 'tools');
  const attemptNumber = agent.type === 'starting' || agent.type === 'waiting' ? agent.attempt : undefined;
  const words = [
    attemptNumber && `Reconnecting (${attemptNumber}/${RECONNECT_DELAYS_MS.length})…`,
    agent.type === 'waiting' && agent.failure.cause,
    agent.type === 'starting' && PHASES[agent.phase],
    ACTIVITIES[activity] ?? (agent.type === 'ready' && 'Ready'),
  ];
  return (
    <div className="status-line">
      <span role="status" className="clipped" data-agent={agent.type}>
        {words.filter(Boolean).join(' ')}
      </span>
      {agent.type === 'starting' && <Elapsed since={agent.since} />}
      {(agent.type === 'starting' || agent.type === 'waiting') && (
        <>
          <button type="button" className="link-button" onClick={() => tell(chatId, 'chat.cancelStart')}>
            Cancel
          </button>
          <button type="button" className="link-button" onClick={showLog}>
            Show log
          </button>
        </>
      )}
      {stoppingSince !== null && <RestartOffer since={stoppingSince} />}
      {loadingTools && <span className="status-aside">Loading tool details…</span>}
    </div>
  );
}

function RestartOffer({ since }: { since: number }): ReactNode {
  const chatId = useChat((chat) => chat.id);
  if (useNow() - since < STOP_OVERDUE_MS) return null;
  return (
    <>
      <span>Hermes is not answering.</span>
      <button type="button" className="link-button" onClick={() => tell(chatId, 'chat.restart')}>
        Restart agent
      </button>
    </>
  );
}

/** What keeps Hermes from running, with the means to mend it. */
export function AgentFailure(): ReactNode {
  return (
    <>
      <StartFailure />
      <ProviderSetup />
    </>
  );
}

function StartFailure(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const agent = useChat((view) => view.agent);
  // The link's own banner then says the same, and has the same button.
  const linkIsDown = useLink(({ status }) => status !== null && status.type !== 'connected');
  if ((agent.type !== 'failed' && agent.type !== 'lost') || linkIsDown) return null;
  const { failure } = agent;
  if (agent.type === 'failed' && needsProvider(failure)) return null;
  if (failure.kind === 'hermes-not-found') return <HermesMissing failure={failure} />;
  return (
    <FailureCard failure={failure} heading={agent.type === 'lost' ? 'Connection lost' : undefined}>
      <button type="button" className="button" onClick={() => tell(chatId, 'chat.restart')}>
        {agent.type === 'lost' ? 'Reconnect' : 'Retry'}
      </button>
      {(needsProvider(failure) || failure.kind === 'provider' || failure.kind === 'not-restored') && (
        <button type="button" className="button" onClick={() => askForProvider(chat)}>
          Set up a provider
        </button>
      )}
      {(failure.kind === 'not-found' || failure.kind === 'no-access') && (
        <FolderMenu trigger={<button className="button">Choose another folder</button>} />
      )}
      <button type="button" className="button" onClick={showLog}>
        Show log
      </button>
    </FailureCard>
  );
}
