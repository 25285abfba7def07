import type { ToolCall } from '#shared/transcript/model';
import type { Field, StepBlock } from '#shared/transcript/step-view';
import { patternOf } from '../transcript/matches';

/** The parts of a call that have the words, if its view has them less often than the call does. */
export function partsWithMore(
  { args = '', output = '' }: ToolCall,
  blocks: StepBlock[],
  words: string,
): { label: string; text: string }[] {
  if (words === '') return [];
  const count = (texts: string[]): number => texts.join('\n').match(patternOf(words))?.length ?? 0;
  if (count(blocks.flatMap(textsOf)) >= count([args, output])) return [];
  return [
    { label: 'Found in the arguments', text: args },
    { label: 'Found in the result', text: output },
  ].filter(({ text }) => count([text]) > 0);
}

/** What is drawn of a block that came from the call. */
function textsOf(block: StepBlock): string[] {
  switch (block.type) {
    case 'code':
      return [block.path ?? '', block.text];
    case 'matches':
      return block.files.flatMap(({ path, lines }) => [path, ...lines.map(({ text }) => text)]);
    case 'pages':
      return block.pages.flatMap(({ title, url, text, error = '' }) => [title, url, text, error]);
    case 'entries':
      return block.entries.map(({ text }) => text);
    case 'plan':
      return block.steps.map(({ text }) => text);
    case 'fields':
      return block.fields.flatMap(fieldTexts);
    case 'picture':
    case 'note':
      return [];
    case 'command':
    case 'output':
    case 'text':
    case 'error':
      return [block.text];
  }
}

function fieldTexts({ name, value }: Field): string[] {
  return [name, ...(typeof value === 'string' ? [value] : value.flatMap(fieldTexts))];
}
