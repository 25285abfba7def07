import './PermissionSheet.css';
import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import type { PermissionOption, PermissionRequest } from '#shared/chat';
import { callChat } from '../chat/calls';
import { useChat, useChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { DiffView } from '../output/DiffView';
import { VisibleText } from '../output/VisibleText';
import { formatElapsed, useNow } from '../ui/clock';
import { CopyButton } from '../ui/CopyButton';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { useAnswerKeys, useFocusReturn } from './answer-keys';
import { useHoldsKeys } from './key-holder';
import { SheetFrame } from './SheetFrame';

const ASKS: Record<PermissionRequest['kind'], string> = {
  command: 'asks to run a command',
  edit: 'asks to edit a file',
  other: 'asks for permission',
};

/** The oldest request that can still be answered, else the last that ran out. */
export function PermissionSheet(): ReactNode {
  const requests = useChat((chat) => chat.requests);
  const waiting = requests.filter(({ expired }) => !expired);
  const request = waiting[0] ?? requests.at(-1);
  return request && <Sheet key={request.id} request={request} behind={Math.max(0, waiting.length - 1)} />;
}

function Sheet({ request, behind }: { request: PermissionRequest; behind: number }): ReactNode {
  const chat = useChatStore();
  const { kind, reason, subject, diffs, options, expiresAt, expired } = request;
  const chatId = useChat((view) => view.id);
  const acceptEdits = useChat(({ session }) =>
    session.modes.find(({ id }) => id === 'accept_edits' && id !== session.modeId),
  );
  const sheet = useRef<HTMLDivElement>(null);
  const describedBy = useId();
  const [confirming, setConfirming] = useState<PermissionOption | null>(null);

  const choose = (option: PermissionOption | undefined): void => {
    if (!option) return;
    if (option.lasting && confirming?.id !== option.id) setConfirming(option);
    else attempt(callChat('chat.answer', { chatId, requestId: request.id, optionId: option.id }));
  };
  const [holdsKeys, claimKeys] = useHoldsKeys('permission');
  useAnswerKeys({ sheet, holdsKeys, onDigit: (digit) => choose(options[digit - 1]) });
  useFocusReturn(sheet);
  useLayoutEffect(() => {
    if (expired && sheet.current?.contains(document.activeElement)) focusComposer(chat);
  }, [chat, expired]);

  return (
    <SheetFrame
      ref={sheet}
      className="permission"
      aria-label="Permission request"
      aria-describedby={describedBy}
      data-expired={expired}
      holdsKeys={holdsKeys}
      onFocus={claimKeys}
      asks={ASKS[kind]}
      subagent={request.subagent}
      behind={behind}
      aside={
        <>
          {expired && <span className="permission-time">Expired</span>}
          {!expired && expiresAt !== null && <TimeLeft key={expiresAt} until={expiresAt} />}
          {expired && (
            <IconButton label="Dismiss" icon={X} onClick={() => attempt(callChat('chat.dismiss', { chatId }))} />
          )}
        </>
      }
    >
      <div className="permission-body" id={describedBy} tabIndex={0}>
        {reason !== '' && (
          <p className="quiet">
            <VisibleText text={reason} />
          </p>
        )}
        {subject !== '' && (
          <div className="permission-command">
            <pre dir="ltr">
              <VisibleText text={subject} />
            </pre>
            <CopyButton label="Copy command" text={() => subject} />
          </div>
        )}
        {diffs.map((diff, index) => (
          <DiffView key={index} diff={diff} />
        ))}
      </div>
      <div className="actions">
        {options.map((option, index) => (
          <button
            key={option.id}
            type="button"
            className={`button ${(confirming ?? options[0])?.id === option.id && !expired ? 'primary' : ''}`}
            disabled={expired}
            onClick={() => choose(option)}
          >
            {index < 9 && <kbd>{index + 1}</kbd>} {option.label}
          </button>
        ))}
      </div>
      <p className="permission-hint" aria-live="polite">
        {expired && 'Hermes stopped waiting and went on without your answer.'}
        {!expired && confirming && `"${confirming.label}" lasts beyond this request. Press it again to confirm.`}
        {!expired &&
          !confirming &&
          kind === 'edit' &&
          acceptEdits &&
          `The ${acceptEdits.name} mode, below, stops these questions.`}
      </p>
    </SheetFrame>
  );
}

const steadyNow = (): number => performance.now();

function TimeLeft({ until }: { until: number }): ReactNode {
  // Counted on a clock that never steps, as Hermes counts it.
  const [deadline] = useState(() => steadyNow() + until - Date.now());
  const seconds = Math.max(0, Math.ceil((deadline - useNow(steadyNow)) / 1000));
  return (
    <span role="timer" className="permission-time figure">
      Expires in {seconds < 100 ? `${seconds} s` : formatElapsed(seconds * 1000)}
    </span>
  );
}
