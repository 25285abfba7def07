import { File, Pencil } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Attachment, Prompt } from '#shared/transcript/model';
import { type ChatStore, useChatStore } from '../chat/chat-store';
import { addToDraft, draftOf, editDraft } from '../chat/drafts';
import { CarriedFrom } from '../composer/Attachments';
import { focusComposer } from '../composer/focus';
import { IconButton } from '../ui/IconButton';
import type { PromptRow } from './rows';

export const PromptBubble = memo(function PromptBubble({
  row: { key, prompt, pending },
}: {
  row: PromptRow;
}): ReactNode {
  const chat = useChatStore();
  return (
    <div className="prompt">
      {prompt.attachments && prompt.attachments.length > 0 && (
        <div className="prompt-attachments">
          {prompt.attachments.map((attachment) => (
            <Sent key={attachment.id} attachment={attachment} />
          ))}
        </div>
      )}
      {prompt.text !== '' && (
        <div className="prompt-line">
          <IconButton label="Edit in composer" icon={Pencil} onClick={() => copyBack(chat, prompt)} />
          <div className="prompt-bubble" data-item={key}>
            {prompt.text}
          </div>
        </div>
      )}
      {prompt.sentAs !== undefined && (
        <details className="sent-as">
          <summary>{prompt.text === '' ? 'A note from Hermes to the model' : 'What the model was sent'}</summary>
          <pre className="well" tabIndex={0}>
            {prompt.sentAs}
          </pre>
        </details>
      )}
      {pending && <span className="prompt-state">Pending: sends when Hermes is ready</span>}
    </div>
  );
});

function copyBack(chat: ChatStore, { text, attachments = [] }: Prompt): void {
  const { id } = chat.getState();
  const copies = attachments
    .filter(({ type }) => type !== 'carry-over')
    .map((sent) => ({ ...sent, id: crypto.randomUUID() }));
  editDraft(id, { attachments: [...draftOf(id).attachments, ...copies] });
  addToDraft(id, text);
  focusComposer(chat);
}

function Sent({ attachment }: { attachment: Attachment }): ReactNode {
  switch (attachment.type) {
    case 'image':
      return <img src={attachment.url} alt={attachment.name} />;
    case 'file':
      return (
        <span className="attachment" title={attachment.path}>
          <File size={16} /> <span className="clipped">{attachment.name}</span>
        </span>
      );
    case 'carry-over':
      return (
        <div className="carry-over">
          <header>
            <CarriedFrom carryOver={attachment} />
          </header>
          <p tabIndex={0}>{attachment.text}</p>
        </div>
      );
  }
}
