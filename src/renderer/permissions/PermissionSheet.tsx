import './PermissionSheet.css';
import { Maximize2, Minimize2, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import type { PermissionOption, PermissionRequest } from '#shared/chat';
import { callChat } from '../chat/calls';
import { useChat, useChatStore } from '../chat/chat-store';
import { focusComposer } from '../composer/focus';
import { DiffView } from '../output/DiffView';
import { VisibleText } from '../output/VisibleText';
import { formatElapsed, useNow } from '../ui/clock';
import { CopyButton } from '../ui/CopyButton';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { attempt } from '../ui/toast-store';
import { returnToComposer, TEXT_ANSWER, useAnswerKeys, useFocusReturn } from './answer-keys';
import { useHoldsKeys } from './key-holder';
import { numberOptions } from './option-numbers';
import { dropSecondClick } from './second-click';
import { SheetFrame } from './SheetFrame';
import { useVerdict } from './use-verdict';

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
  const { kind, reason, subject, diffs, expiresAt, expired } = request;
  const options = numberOptions(request.options);
  const [allowOnce, deny] = [1, 2].map((wanted) => options.find(({ digit }) => digit === wanted));
  const chatId = useChat((view) => view.id);
  const acceptEdits = useChat(({ session }) =>
    session.modes.find(({ id }) => id === 'accept_edits' && id !== session.modeId),
  );
  const sheet = useRef<HTMLDivElement>(null);
  const describedBy = useId();
  const [confirming, setConfirming] = useState<PermissionOption | null>(null);
  const [isExpanded, setIsExpanded] = useState(false);
  const verdict = useVerdict(request);
  // With no turn, it is Hermes itself that asks, as before a switch to a costly model.
  const isFromModel = useChat(({ can }) => can.stop) || kind !== 'other' || request.subagent !== undefined;

  const choose = (option: PermissionOption | undefined): void => {
    if (!option || expired) return;
    dropSecondClick();
    if (option.lasting && confirming?.id !== option.id) setConfirming(option);
    else verdict.send(option);
  };
  const [holdsKeys, claimKeys] = useHoldsKeys('permission');
  useAnswerKeys({ sheet, holdsKeys, onDigit: (pressed) => choose(options.find(({ digit }) => digit === pressed)) });
  useFocusReturn(sheet);
  useLayoutEffect(() => {
    if (expired && sheet.current?.contains(document.activeElement)) returnToComposer(chat);
  }, [chat, expired]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, repeat, shiftKey, nativeEvent } = event;
    if (isComposing(nativeEvent) || !(target instanceof Element)) return;
    const isInReason = target.matches(TEXT_ANSWER);
    if (key === 'Enter' && isInReason && !shiftKey) {
      event.preventDefault();
      if (!repeat && verdict.reason.trim() !== '') choose(deny);
    } else if (key === 'Escape') {
      // Each press is one step back, and none is an answer.
      event.preventDefault();
      if (repeat) return;
      if (isInReason) sheet.current?.focus();
      else if (isExpanded) setIsExpanded(false);
      else focusComposer(chat);
    }
  };

  return (
    <SheetFrame
      ref={sheet}
      className="permission"
      aria-label="Permission request"
      aria-describedby={describedBy}
      data-expired={expired}
      data-expanded={isExpanded && !expired}
      holdsKeys={holdsKeys}
      onKeyDown={onKeyDown}
      onFocus={claimKeys}
      asks={ASKS[kind]}
      subagent={request.subagent}
      behind={behind}
      aside={
        <>
          {expired && <span className="permission-time">Expired</span>}
          {!expired && expiresAt !== null && <TimeLeft key={expiresAt} until={expiresAt} />}
          {!expired && (
            <IconButton
              label={isExpanded ? 'Collapse' : 'Expand to fill the pane'}
              icon={isExpanded ? Minimize2 : Maximize2}
              aria-expanded={isExpanded}
              onClick={() => setIsExpanded(!isExpanded)}
            />
          )}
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
        {options.map((option) => (
          <button
            key={option.id}
            type="button"
            className={`button ${(confirming ?? (verdict.reason.trim() === '' ? allowOnce : deny))?.id === option.id && !expired ? 'primary' : ''}`}
            disabled={expired}
            onClick={() => choose(option)}
          >
            {option.digit && <kbd>{option.digit}</kbd>} {option.label}
          </button>
        ))}
        {deny && isFromModel && (
          <textarea
            className="input permission-reason"
            rows={1}
            dir="auto"
            aria-label="Reason for denying"
            placeholder="Deny with a reason, then Enter"
            readOnly={expired}
            value={verdict.reason}
            onChange={({ target }) => verdict.setReason(target.value)}
          />
        )}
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
