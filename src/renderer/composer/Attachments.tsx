import { File, LoaderCircle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attachment } from '#shared/transcript/model';
import { openChat } from '../sessions/navigation';
import { IconButton } from '../ui/IconButton';
import { replaceAttachment, useArriving } from './attaching';

type CarryOver = Extract<Attachment, { type: 'carry-over' }>;

export function DraftAttachments({ chatId, attachments }: { chatId: string; attachments: Attachment[] }): ReactNode {
  const arriving = useArriving((all) => all[chatId]) ?? [];
  const shown = attachments.filter((one) => one.type !== 'comment' && one.type !== 'undo-note');
  if (shown.length + arriving.length === 0) return null;
  return (
    <ul className="attachments" aria-label="Attachments">
      {shown.map((attachment) =>
        attachment.type === 'carry-over' ? (
          <li key={attachment.id} className="carry-over">
            <header>
              <CarriedFrom carryOver={attachment} />
              <IconButton
                label="Remove carry-over"
                icon={X}
                onClick={() => replaceAttachment(chatId, attachment.id, null)}
              />
            </header>
            <textarea
              aria-label="Carry-over"
              dir="auto"
              value={attachment.text}
              onChange={({ target }) => replaceAttachment(chatId, attachment.id, { ...attachment, text: target.value })}
            />
          </li>
        ) : (
          <li key={attachment.id} className="attachment">
            {attachment.type === 'image' ? <img src={attachment.url} alt="" /> : <File size={16} />}
            <span className="clipped">{attachment.name}</span>
            <IconButton
              label={`Remove ${attachment.name}`}
              icon={X}
              onClick={() => replaceAttachment(chatId, attachment.id, null)}
            />
          </li>
        ),
      )}
      {arriving.map((name, index) => (
        <li key={index} className="attachment quiet" aria-busy>
          <LoaderCircle size={16} className="spinner" />
          <span className="clipped">{name}</span>
        </li>
      ))}
    </ul>
  );
}

export function CarriedFrom({ carryOver: { fromChatId, fromTitle } }: { carryOver: CarryOver }): ReactNode {
  return (
    <span className="clipped">
      Carried over from{' '}
      <button type="button" className="link-button" onClick={() => openChat(fromChatId)}>
        {fromTitle}
      </button>
    </span>
  );
}
