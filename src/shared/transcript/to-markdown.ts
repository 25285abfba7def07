import { commentWording } from '../comments';
import { codeBlock, codeSpan } from '../markdown/code';
import { isReport } from '../work';
import { KIND_LABELS, outcomeLabel, statusLabel } from './labels';
import type { Attachment, Part, Prompt, Turn } from './model';

/** A transcript as a Markdown document. Tool output is left out unless asked for. */
export function toMarkdown(turns: Turn[], { toolOutput = false } = {}): string {
  return `${turns.flatMap((turn) => turnBlocks(turn, toolOutput)).join('\n\n')}\n`;
}

function turnBlocks({ prompt, parts, outcome, note }: Turn, toolOutput: boolean): string[] {
  const ending = outcome.type === 'failed' ? `Failed: ${outcome.failure.cause}` : outcomeLabel(outcome);
  const reply = [
    ...parts.map((part) => partBlock(part, toolOutput)),
    ...[ending, note].flatMap((remark) => (remark ? [`_${remark}_`] : [])),
  ];
  return [...(prompt ? promptBlocks(prompt) : []), ...(reply.length > 0 ? ['## Hermes', ...reply] : [])];
}

function promptBlocks(prompt: Prompt): string[] {
  if (isReport(prompt)) return [quote(`Note: ${prompt.sentAs}`)];
  return ['## You', prompt.text, ...(prompt.attachments ?? []).map(attachmentBlock)];
}

function attachmentBlock(attachment: Attachment): string {
  switch (attachment.type) {
    case 'image':
      return `![Attached image](${attachment.url})`;
    case 'file':
      return `Attached file: ${codeSpan(attachment.path)}`;
    case 'carry-over':
      return quote(`Carried over: ${attachment.text}`);
    case 'comment':
      return commentWording(attachment);
    case 'undo-note':
      return quote(`Hermes was told what you undid: ${attachment.text}`);
  }
}

function partBlock(part: Part, toolOutput: boolean): string {
  switch (part.type) {
    case 'text':
      return part.text.trimEnd();
    case 'reasoning':
      return quote(`Reasoning: ${part.text}`);
    case 'guidance':
      return quote(`Guidance: ${part.text}`);
    case 'summary':
      return quote(`Summary of earlier messages: ${part.text}`);
    case 'note':
      return quote(`Note: ${part.text}`);
    case 'tool': {
      const line = `- ${KIND_LABELS[part.kind]} ${codeSpan(part.title)}: ${statusLabel(part)}`;
      const output = part.output ?? part.liveOutput;
      return toolOutput && output ? `${line}\n\n${codeBlock(output)}` : line;
    }
  }
}

function quote(text: string): string {
  return text.trim().replace(/^/gm, '> ');
}
