import { memo, type ReactNode } from 'react';
import type { PromptRow } from './rows';

export const PromptBubble = memo(function PromptBubble({ row: { prompt, pending } }: { row: PromptRow }): ReactNode {
  return (
    <div className="prompt">
      {prompt.images && prompt.images.length > 0 && (
        <div className="prompt-images">
          {prompt.images.map((url, index) => (
            <img key={index} src={url} alt={`Attachment ${index + 1}`} />
          ))}
        </div>
      )}
      {prompt.text !== '' && <div className="prompt-bubble">{prompt.text}</div>}
      {pending && <span className="prompt-state">Pending: sends when Hermes is ready</span>}
    </div>
  );
});
