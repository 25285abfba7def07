import { codeBlock, codeSpan } from './markdown/code';
import type { Attachment, LineComment, Prompt } from './transcript/model';

/** A quote only has to show which lines are meant, since the model can read the file. */
const QUOTED_LINES = 40;
const QUOTED_LINE_CHARS = 300;

export function isComment(attachment: Attachment): attachment is LineComment {
  return attachment.type === 'comment';
}

/** A comment whose box is open and has no words yet. It is neither saved nor sent. */
export function isEmptyComment(attachment: Attachment): boolean {
  return isComment(attachment) && attachment.text.trim() === '';
}

export function commentsOf({ attachments = [] }: Pick<Prompt, 'attachments'>): LineComment[] {
  return attachments.filter(isComment).filter((comment) => !isEmptyComment(comment));
}

export function withoutComments(attachments: Attachment[]): Attachment[] {
  return attachments.filter((attachment) => !isComment(attachment));
}

/** The words that stand for a message in a list: its own, or else its first comment's. */
export function leadingWords(prompt: Prompt): string {
  return prompt.text || (commentsOf(prompt)[0]?.text ?? '');
}

/** The start of these lines, with no line end but `\n` and none after the last. */
export function boundedQuote({ quote, from, to }: Pick<LineComment, 'quote' | 'from' | 'to'>): string {
  return quote
    .split('\n', Math.min(to - from + 1, QUOTED_LINES))
    .map((line) => line.replace(/\r$/, '').replaceAll('\r', ' '))
    .map((line) => (line.length > QUOTED_LINE_CHARS ? `${line.slice(0, QUOTED_LINE_CHARS)}…` : line))
    .join('\n')
    .replace(/\p{Surrogate}/gu, '');
}

/** As in "lines 7–9", or "old line 9" for the file as it was before the change. */
export function linesLabel({ side, from, to }: { side?: LineComment['side']; from: number; to: number }): string {
  return `${side === 'before' ? 'old ' : ''}${from === to ? `line ${from}` : `lines ${from}–${to}`}`;
}

/** Each line has its number, so none is blank or can pass for the start of a message. */
export function numberedQuote({ quote, from, to }: LineComment): string {
  const lines = quote.split('\n').map((line, index) => `${from + index}| ${line}`);
  return [...lines, ...(from + lines.length <= to ? [`… and on to line ${to}`] : [])].join('\n');
}

/** A comment as the model reads it, in Markdown. */
export function commentWording(comment: LineComment): string {
  const { path, side, from, to, text } = comment;
  const lines = from === to ? `line ${from}` : `lines ${from}-${to}`;
  const heading = `Comment on ${codeSpan(path)}, ${lines} (${side} the change):`;
  return [heading, codeBlock(numberedQuote(comment)), text.trim()].join('\n');
}
