import { stripVTControlCharacters } from 'node:util';
import type { StepBlock } from '#shared/transcript/step-view';
import { keepOnlyColours } from '../colour-codes';
import { asText } from '../json-text';
import type { Facts } from './facts';
import { anyToolView, fieldsBlock } from './fields';

function outputBlock(text: string | undefined): StepBlock[] {
  return text === undefined ? [] : [{ type: 'output', text }];
}

export function commandView({ args, title, text }: Facts): StepBlock[] {
  return [
    { type: 'command', text: asText(args.command) || title },
    ...fieldsBlock({ Folder: args.workdir }),
    ...outputBlock(text),
  ];
}

export function scriptView({ args, title, text }: Facts): StepBlock[] {
  return [{ type: 'code', language: 'python', text: asText(args.code).trim() || title }, ...outputBlock(text)];
}

export function processView(facts: Facts): StepBlock[] {
  const { output, output_preview, ...result } = facts.result;
  const printed = output ?? output_preview;
  if (typeof printed !== 'string') return anyToolView(facts);
  return [...anyToolView({ ...facts, result, text: undefined }), ...outputBlock(printed)];
}

/** Hermes takes the colours out of a result. The live output has them, for as much of the end as it holds. */
export function withColours(output: string, liveOutput: string): string {
  const coloured = keepOnlyColours(liveOutput.replace(/^…\n/, '')).trim();
  const plain = stripVTControlCharacters(coloured).trim();
  const whole = output.trimEnd();
  return whole.endsWith(plain) ? whole.slice(0, whole.length - plain.length) + coloured : output;
}
