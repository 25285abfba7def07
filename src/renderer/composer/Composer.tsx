import './Composer.css';
import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useLayoutEffect } from 'react';
import { callChat } from '../chat/calls';
import { useChat } from '../chat/chat-store';
import { editDraft, sendMessage, submitDraft, useDraft } from '../chat/drafts';
import { useSetting } from '../shell/window-store';
import { hasCommandKey, isComposing } from '../ui/keys';
import { attempt } from '../ui/toast-store';
import { ChoiceMenus } from './ChoiceMenus';
import { COMPOSER_ID, focusComposer } from './focus';

export function Composer(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const busy = useChat((chat) => chat.open !== null);
  const sendKey = useSetting('sendKey');
  const draft = useDraft(chatId);
  useLayoutEffect(focusComposer, [chatId]);

  const send = (): void => {
    attempt(submitDraft(chatId, ({ text, images }) => sendMessage(chatId, { text: text.trim(), images }, true)));
    focusComposer();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return;
    if (sendKey === 'mod-enter' && !hasCommandKey(event.nativeEvent)) return;
    event.preventDefault();
    send();
  };

  return (
    <div className="composer">
      <textarea
        id={COMPOSER_ID}
        aria-label="Message"
        dir="auto"
        placeholder={busy ? 'Queue a message' : 'Message Hermes'}
        value={draft.text}
        onChange={({ target }) => editDraft(chatId, { text: target.value })}
        onKeyDown={onKeyDown}
      />
      <div className="composer-bar">
        <ChoiceMenus />
        <span className="composer-gap" />
        {busy && (
          <button
            type="button"
            className="button"
            title="Stop (Esc)"
            onClick={() => attempt(callChat('chat.stop', { chatId }))}
          >
            <Square size={11} fill="currentColor" /> Stop
          </button>
        )}
        <button
          type="button"
          className="button primary send"
          aria-label="Send"
          disabled={draft.text.trim() === '' && draft.images.length === 0}
          onClick={send}
        >
          <ArrowUp size={16} />
        </button>
      </div>
    </div>
  );
}
