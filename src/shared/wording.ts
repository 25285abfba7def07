import type { Prompt } from './transcript/model';

/** The text that goes to Hermes: what a fresh chat carries over, the words, and where the attached files are. */
export function wordingOf({ text, sentAs = text, attachments = [] }: Prompt): string {
  const carried = attachments.flatMap((attachment) =>
    attachment.type === 'carry-over'
      ? [`This continues an earlier chat. What matters from it:\n\n${attachment.text}\n\n---`]
      : [],
  );
  const files = attachments.flatMap((attachment) =>
    attachment.type === 'file' ? [`Attached file: ${attachment.path}`] : [],
  );
  return [...carried, sentAs, ...files].filter((piece) => piece !== '').join('\n\n');
}
