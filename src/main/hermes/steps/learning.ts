// What Hermes keeps for later chats: memory and skills.
import { z } from 'zod';
import type { StepBlock } from '#shared/transcript/step-view';
import { asText } from '../json-text';
import { type Facts, noteBlock, textBlock } from './facts';
import { fieldsBlock, resultBlocks } from './fields';

const words = z.string().catch('');
const operations = z.array(z.object({ action: words, content: words, old_text: words })).min(1);

export function memoryView(facts: Facts): StepBlock[] {
  const { args, result } = facts;
  const asked = operations.safeParse(args.operations).data ?? operations.parse([args]);
  const entries = asked
    .flatMap(({ action, content, old_text }) => [
      // The model names an entry by any part of it, and Hermes does not give the rest back.
      { change: 'removed' as const, text: old_text && `…${old_text}…` },
      { change: 'added' as const, text: action === 'remove' ? '' : content },
    ])
    .filter(({ text }) => text !== '');
  if (entries.length === 0) return resultBlocks(facts);
  const usage = /^\d+%/.exec(asText(result.usage))?.[0];
  return [
    { type: 'entries', label: args.target === 'user' ? 'Memory about you' : 'Memory', entries },
    ...noteBlock(usage === undefined ? asText(result.message) : `This memory is now ${usage} full.`),
  ];
}

export function skillView(facts: Facts): StepBlock[] {
  const { args, result } = facts;
  if (typeof result.content !== 'string') return textBlock(facts.text);
  const [folder, file] = [asText(result.skill_dir), asText(args.file_path) || 'SKILL.md'];
  const place = folder ? { path: `${folder}/${file}` } : { language: file.split('.').at(-1) ?? '' };
  return [{ type: 'code', text: result.content, ...place }];
}

/** What was changed is in the call's diffs. */
export function skillChangeView({ result, text }: Facts): StepBlock[] {
  return Object.keys(result).length > 0 ? noteBlock(asText(result.message)) : textBlock(text);
}

const skills = z.array(z.object({ name: z.string(), description: words }));

export function skillListView(facts: Facts): StepBlock[] {
  const listed = skills.safeParse(facts.result.skills).data;
  if (!listed) return resultBlocks(facts);
  if (listed.length === 0) return noteBlock('There are no skills.');
  return fieldsBlock(Object.fromEntries(listed.map(({ name, description }) => [name, description || '–'])));
}
