import type { ReactNode } from 'react';
import type { Failure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { isPreface } from '#shared/wording';
import { useChat, useChatStore } from '../chat/chat-store';
import { editDraft } from '../chat/drafts';
import { newChat } from '../chat/watched-chats';
import { ModelMenu } from '../composer/ChoiceMenus';
import { askForProvider } from '../setup/ask-for-provider';
import { FailureCard } from '../ui/FailureCard';
import { askAgain } from '../undo/ask-again';

export function TurnFailure({ turn, failure }: { turn: Turn; failure: Failure }): ReactNode {
  const { id, prompt } = turn;
  const chat = useChatStore();
  const folder = useChat((view) => view.folder);
  const canRetry = useChat(({ turns, can }) => can.askAgain && turns.at(-1)?.id === id);
  // For want of a provider, the form is open by itself, and has a Retry of its own.
  if (!canRetry || !prompt || failure.kind === 'no-provider') {
    return (
      <div className="reply-inset">
        <FailureCard failure={failure} />
      </div>
    );
  }

  const askInNewChat = (): void => {
    const attachments = prompt.attachments?.filter((attachment) => !isPreface(attachment)) ?? [];
    editDraft(newChat(folder), { text: prompt.text, attachments });
  };
  return (
    <div className="reply-inset">
      <FailureCard failure={failure}>
        {failure.kind === 'bad-key' && (
          <button type="button" className="button" onClick={() => askForProvider(chat)}>
            Change the key
          </button>
        )}
        <button type="button" className="button" onClick={() => askAgain(chat, turn)}>
          Retry
        </button>
        {failure.kind === 'model-gone' && (
          <>
            <ModelMenu trigger={<button className="button">Choose another model</button>} />
            <button type="button" className="button" onClick={askInNewChat}>
              Ask in a new chat
            </button>
          </>
        )}
      </FailureCard>
    </div>
  );
}
