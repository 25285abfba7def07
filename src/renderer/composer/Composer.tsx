import './Composer.css';
import { ArrowUp, Paperclip, Square } from 'lucide-react';
import {
  type ClipboardEvent,
  type KeyboardEvent,
  memo,
  type ReactNode,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { MAX_PASTE_CHARS } from '#shared/limits';
import { useChat, useChatStore } from '../chat/chat-store';
import { canSend, editDraft, submitDraft, useDraft } from '../chat/drafts';
import { focusedChat } from '../chat/watched-chats';
import { runCommand } from '../commands/actions';
import { useSetting } from '../shell/window-store';
import { IconButton } from '../ui/IconButton';
import { hasCommandKey, isComposing } from '../ui/keys';
import { attempt, toast } from '../ui/toast-store';
import { sendAfterFiles } from '../undo/put-back';
import { DictateButton } from '../voice/VoiceButtons';
import { attachFiles, attachTransfer, useArriving } from './attaching';
import { DraftAttachments } from './Attachments';
import { ChoiceMenus } from './ChoiceMenus';
import { ContextRing } from './ContextRing';
import { cancelEditing } from './editing';
import { EditingBar } from './EditingBar';
import { composerIds, focusComposer } from './focus';
import { recall } from './recall';
import { deliver } from './slash-commands';
import { SuggestionList } from './SuggestionList';
import { useSuggestions } from './use-suggestions';

/** Like the other menus of the composer, they are not drawn again at each key. */
const Menus = memo(ChoiceMenus);

export function Composer(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat((view) => view.id);
  const can = useChat((view) => view.can);
  const isAttaching = useArriving((all) => Boolean(all[chatId]?.length));
  const sendKey = useSetting('sendKey');
  const draft = useDraft(chatId);
  const ids = composerIds(chat);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  useLayoutEffect(() => {
    // The reader of a search result or the sidebar's arrow keys has not asked to type.
    if (chat === focusedChat() && !document.activeElement?.matches('input')) focusComposer(chat);
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [chat, chatId]);

  const take = ({ value, selectionEnd }: HTMLTextAreaElement): void => {
    editDraft(chatId, { text: value });
    setCaret(selectionEnd);
  };
  const suggestions = useSuggestions(chatId, draft.text, caret, (from, words) => {
    if (!field.current) return;
    field.current.setRangeText(words, from, from === 0 && words.startsWith('/') ? draft.text.length : caret, 'end');
    take(field.current);
  });

  const send = (): void => {
    const submit = (): Promise<void> =>
      submitDraft(chatId, (part) => deliver(chat, part, (id) => runCommand(id, chat)));
    if (isAttaching) toast('Still attaching. Send again when that is done.');
    else attempt(sendAfterFiles(chat, submit));
    focusComposer(chat);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (isComposing(event.nativeEvent)) return;
    if (suggestions?.onKey(event)) return event.preventDefault();
    if (event.key === 'Escape' && chat.getState().editing && !can.stop) {
      event.preventDefault();
      return cancelEditing(chat);
    }
    const plain = !event.shiftKey && !event.altKey && !hasCommandKey(event.nativeEvent);
    const recalled = plain ? recall(chat.getState(), event.currentTarget, event.key) : null;
    const sends = event.key === 'Enter' && !event.shiftKey && (sendKey === 'enter' || hasCommandKey(event.nativeEvent));
    if (recalled === null && !sends) return;
    event.preventDefault();
    if (recalled === null) send();
    else editDraft(chatId, { text: recalled });
  };
  const onPaste = (event: ClipboardEvent): void => {
    const { clipboardData } = event;
    const text = clipboardData.getData('text/plain');
    // Office programs put a picture of the text beside it; a file manager puts the file's name.
    const hasFiles = clipboardData.files.length > 0 && !(clipboardData.types.includes('text/html') && text !== '');
    const isLong = text.length > MAX_PASTE_CHARS;
    if (hasFiles) attachTransfer(chat, clipboardData);
    if (isLong) attachFiles(chat, [new File([text], 'pasted-text.txt')]);
    if (hasFiles || isLong) event.preventDefault();
  };

  return (
    <div className="composer">
      {suggestions && <SuggestionList id={ids.suggestions} suggestions={suggestions} />}
      <EditingBar />
      <DraftAttachments chatId={chatId} attachments={draft.attachments} />
      <textarea
        ref={field}
        id={ids.field}
        aria-label="Message"
        aria-controls={suggestions?.options.length ? ids.suggestions : undefined}
        aria-activedescendant={
          suggestions && suggestions.active >= 0 ? `${ids.suggestions}-${suggestions.active}` : undefined
        }
        dir="auto"
        placeholder={`${can.stop ? 'Queue a message' : 'Message Hermes'}, or / for commands and skills`}
        value={draft.text}
        onChange={({ target }) => take(target)}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div className="composer-bar">
        <input
          id={ids.picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            attachFiles(chat, [...(target.files ?? [])]);
            target.value = '';
          }}
        />
        <IconButton
          label={can.attachImages ? 'Attach images' : 'Attach files'}
          icon={Paperclip}
          onClick={() => runCommand('attach', chat)}
        />
        <div className="composer-choices">
          <Menus />
        </div>
        <div className="composer-ending">
          <ContextRing />
          <DictateButton />
          {can.stop && (
            <button
              type="button"
              className="button stop"
              aria-label="Stop"
              title="Stop (Esc)"
              onClick={() => runCommand('stop', chat)}
            >
              <Square size={11} fill="currentColor" /> <span>Stop</span>
            </button>
          )}
          <button
            type="button"
            className="button primary send"
            aria-label="Send"
            disabled={!canSend(draft) || isAttaching}
            onClick={send}
          >
            <ArrowUp size={16} />
          </button>
        </div>
      </div>
    </div>
  );
}
