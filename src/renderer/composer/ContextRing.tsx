import './ContextRing.css';
import { Menu as Base } from '@base-ui/react/menu';
import { memo, type ReactNode, useId } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { whyNot } from '../commands/why-not';
import { Menu } from '../ui/Menu';
import { useArriving } from './attaching';
import { STILL_ATTACHING } from './compaction';

const NEARLY_FULL_PERCENT = 80;

const count = (tokens: number): string => tokens.toLocaleString('en');

/** How full the model's context is, and the two ways to make room in it. */
export const ContextRing = memo(function ContextRing(): ReactNode {
  const context = useChat(({ session }) => (session.context?.size ? session.context : null));
  const percent = context && Math.min(100, Math.round((context.used / context.size) * 100));
  const label = percent === null ? 'Context' : `Context: ${percent}% used`;
  const note = context
    ? `${count(context.used)} of ${count(context.size)} tokens used (${percent}%)`
    : 'Hermes has not said yet how much of the context is used.';
  const ring = (
    <button type="button" className="icon-button context-ring" aria-label={label} title={label}>
      <svg viewBox="0 0 16 16" aria-hidden data-nearly-full={percent !== null && percent >= NEARLY_FULL_PERCENT}>
        <circle cx={8} cy={8} r={6.5} />
        {percent !== null && <circle cx={8} cy={8} r={6.5} pathLength={100} strokeDasharray={`${percent} 100`} />}
      </svg>
    </button>
  );
  return (
    <Menu trigger={ring} side="top" align="end" note={note}>
      <Item command="compress" name="Compress" does="Replaces older messages with a summary. The chat goes on here." />
      <Item command="compact" name="Compact" does="Starts a fresh chat from a summary. This one stays as it is." />
    </Menu>
  );
});

function Item({ command, name, does }: { command: 'compress' | 'compact'; name: string; does: string }): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const isAttaching = useArriving((all) => command === 'compact' && Boolean(all[chatId]?.length));
  const why = useChat((view) => whyNot(command, view)) ?? (isAttaching ? STILL_ATTACHING : null);
  const linesId = useId();
  return (
    <Base.Item
      className="menu-item context-item"
      aria-describedby={linesId}
      disabled={why !== null}
      onClick={() => runCommand(command, chat)}
    >
      <span>{name}</span>
      {/* Read as the description, and not as part of the name. */}
      <span id={linesId} aria-hidden>
        <small>{does}</small>
        {why !== null && <small className="why-not">{why}</small>}
      </span>
    </Base.Item>
  );
}
