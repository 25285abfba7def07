import { commentsOf, commentWording } from './comments';
import type { Attachment, Prompt } from './transcript/model';

/** These stand around an undo note, so that it can be told from the user's words in what Hermes stores. */
export const UNDO_NOTE_START = "[Note from the user's app, on changes to files:";
export const UNDO_NOTE_END = '\nEnd of the note.]';

/** Whether it is text of ours, which goes before the user's words. */
export function isPreface({ type }: Attachment): boolean {
  return type === 'carry-over' || type === 'undo-note';
}

/** The text that goes to Hermes: our prefaces, the words, the comments, and where the attached files are. */
export function wordingOf({ text, sentAs = text, attachments = [] }: Prompt): string {
  const prefaces = attachments.flatMap((attachment) => {
    if (attachment.type === 'undo-note') return `${UNDO_NOTE_START}\n${attachment.text}${UNDO_NOTE_END}`;
    return attachment.type === 'carry-over'
      ? `This continues an earlier chat. What matters from it:\n\n${attachment.text}\n\n---`
      : [];
  });
  const comments = commentsOf({ attachments }).map(commentWording);
  const files = attachments.flatMap((attachment) =>
    attachment.type === 'file' ? [`Attached file: ${attachment.path}`] : [],
  );
  return [...prefaces, sentAs, ...comments, ...files].filter((piece) => piece !== '').join('\n\n');
}
