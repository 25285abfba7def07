import { File, Pencil } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Attachment, Prompt } from '#shared/transcript/model';
import { isReport } from '#shared/work';
import { useChat, useChatStore } from '../chat/chat-store';
import { CarriedFrom } from '../composer/Attachments';
import { copyToComposer, startEditing } from '../composer/editing';
import { directionOf } from '../markdown/direction';
import { IconButton } from '../ui/IconButton';
import type { PromptRow } from './rows';

export const PromptBubble = memo(function PromptBubble({
  row: { key, turnId, prompt, pending },
}: {
  row: PromptRow;
}): ReactNode {
  const isEdited = useChat(({ editing }) => editing?.turnId === turnId);
  return (
    <div className="prompt" data-edited={isEdited || undefined}>
      {prompt.attachments && prompt.attachments.length > 0 && (
        <div className="prompt-attachments">
          {prompt.attachments.map((attachment) => (
            <Sent key={attachment.id} attachment={attachment} />
          ))}
        </div>
      )}
      {!isReport(prompt) && (
        <div className="prompt-line">
          <EditButton turnId={turnId} prompt={prompt} />
          {prompt.text !== '' && (
            <div className="prompt-bubble" data-item={key} dir={directionOf(prompt.text)}>
              {prompt.text}
            </div>
          )}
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

/** While Hermes works nothing can be taken back, so the prompt is then only copied. */
function EditButton({ turnId, prompt }: { turnId: string; prompt: Prompt }): ReactNode {
  const chat = useChatStore();
  const { edit, send } = useChat(({ can }) => can);
  if (edit)
    return <IconButton label="Edit and resend" icon={Pencil} onClick={() => startEditing(chat, turnId, prompt)} />;
  const attachments = prompt.attachments?.filter(({ type }) => type !== 'carry-over');
  return (
    send && (
      <IconButton
        label="Edit in composer"
        icon={Pencil}
        onClick={() => copyToComposer(chat, { ...prompt, attachments })}
      />
    )
  );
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
