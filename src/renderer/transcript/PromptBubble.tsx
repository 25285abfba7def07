import { File, Pencil } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { commentsOf } from '#shared/comments';
import type { Attachment, Prompt } from '#shared/transcript/model';
import { isReport } from '#shared/work';
import { useChat, useChatStore } from '../chat/chat-store';
import { SentComment } from '../comments/SentComment';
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
  const { attachments = [] } = prompt;
  const attached = attachments.filter((one) => one.type !== 'comment' && one.type !== 'undo-note');
  const notes = attachments.filter((one) => one.type === 'undo-note');
  return (
    <div className="prompt" data-edited={isEdited || undefined}>
      {notes.map(({ id, text }) => (
        <AddedText key={id} label="Hermes was told what you undid" text={text} />
      ))}
      {attached.length > 0 && (
        <div className="prompt-attachments">
          {attached.map((attachment) => (
            <Sent key={attachment.id} attachment={attachment} />
          ))}
        </div>
      )}
      {commentsOf(prompt).map((comment) => (
        <SentComment key={comment.id} comment={comment} itemKey={`${key}:${comment.id}`} />
      ))}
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
        <AddedText
          label={prompt.text === '' ? 'A note from Hermes to the model' : 'What the model was sent'}
          text={prompt.sentAs}
        />
      )}
      {pending && <span className="prompt-state">Pending: sends when Hermes is ready</span>}
    </div>
  );
});

/** One quiet line, which opens to text that the model got and the user did not type. */
function AddedText({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <details className="sent-as">
      <summary>{label}</summary>
      <pre className="well" tabIndex={0}>
        {text}
      </pre>
    </details>
  );
}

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

function Sent({ attachment }: { attachment: Exclude<Attachment, { type: 'comment' | 'undo-note' }> }): ReactNode {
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
