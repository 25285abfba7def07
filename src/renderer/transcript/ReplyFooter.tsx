import { GitBranch, RotateCcw, Timer } from 'lucide-react';
import type { ReactNode } from 'react';
import { outcomeLabel } from '#shared/transcript/labels';
import { replyText, type Turn } from '#shared/transcript/model';
import { useChat, useChatStore } from '../chat/chat-store';
import { forkChat } from '../sessions/chat-actions';
import { formatDuration, formatMoment } from '../ui/clock';
import { CopyButton } from '../ui/CopyButton';
import { Elapsed } from '../ui/Elapsed';
import { IconButton } from '../ui/IconButton';
import { askAgain } from '../undo/ask-again';
import { ReadAloudButton } from '../voice/VoiceButtons';
import { TurnCost } from './TurnCost';

export function ReplyFooter({ turn, showsTime }: { turn: Turn; showsTime: boolean }): ReactNode {
  const { outcome, parts, startedAt, endedAt = startedAt, durationMs, tokens, note, isForgotten } = turn;
  const running = outcome.type === 'running';
  const ending = outcomeLabel(outcome);
  return (
    <>
      {note && <p className="reply-note">{note}</p>}
      {isForgotten && <p className="reply-note">Hermes no longer has this turn.</p>}
      <div className="reply-footer">
        {!running && <time dateTime={new Date(endedAt).toISOString()}>{formatMoment(endedAt)}</time>}
        {tokens !== undefined && <span>{tokens.toLocaleString('en')} tokens</span>}
        <TurnCost cost={turn.cost} />
        {ending && <span className="reply-ending">{ending}</span>}
        {showsTime && (durationMs !== undefined || (running && parts.length > 0)) && (
          <span className="pill figure" title="Time taken">
            <Timer />
            {durationMs === undefined ? <Elapsed since={startedAt} /> : formatDuration(durationMs)}
          </span>
        )}
        <span className="reply-actions">
          {!running && outcome.type !== 'failed' && <RetryButton turn={turn} />}
          {!running && <ForkButton turnId={turn.id} />}
          {!running && parts.some(({ type }) => type === 'text') && <ReadAloudButton turn={turn} />}
          {parts.some(({ type }) => type === 'text') && <CopyButton label="Copy reply" text={() => replyText(turn)} />}
        </span>
      </div>
    </>
  );
}

function ForkButton({ turnId }: { turnId: string }): ReactNode {
  const chatId = useChat(({ id, can }) => (can.fork ? id : null));
  return (
    chatId && (
      <IconButton label="Fork from here" icon={GitBranch} onClick={() => forkChat(chatId, { turnId, side: 'after' })} />
    )
  );
}

function RetryButton({ turn }: { turn: Turn }): ReactNode {
  const chat = useChatStore();
  const isOffered = useChat(({ turns, can }) => can.askAgain && turns.at(-1)?.id === turn.id);
  return (
    isOffered && turn.prompt && <IconButton label="Ask again" icon={RotateCcw} onClick={() => askAgain(chat, turn)} />
  );
}
