import type { Prompt } from '#shared/transcript/model';
import { wordingOf } from '#shared/wording';
import { withoutImageMarks } from './quirks';
import { withSkillsAsTyped } from './skill-messages';
import { isCronRun } from './stored-prompt';

/** When it loads a session, Hermes joins a prompt that got no reply to the next one with this. */
export const PROMPT_JOINT = '\n\n';

const LEADING_COMMANDS = /^(?:\/[\w-]+(?:\s+|$))+/;

export interface Paragraph {
  text: string;
  /** Without what Hermes adds or trims when it stores a prompt, so that it is the same as sent and as stored. */
  comparable: string;
}

/** A prompt, cut at each place where Hermes may have joined two. There is always at least one. */
export function paragraphsOf(prompt: Prompt): Paragraph[] {
  const wording = wordingOf(prompt);
  const paragraphs = (isCronRun(wording) ? wording : withSkillsAsTyped(wording))
    .split(PROMPT_JOINT)
    .flatMap(cutAfterCommands)
    .filter(({ comparable }) => comparable !== '');
  return paragraphs.length > 0 ? paragraphs : [{ text: '', comparable: '' }];
}

/** A stored skill keeps neither how its name was spelt nor the blanks after it, so each command stands alone. */
function cutAfterCommands(paragraph: string): Paragraph[] {
  const [commands = ''] = LEADING_COMMANDS.exec(paragraph.trimStart()) ?? [];
  const rest = commands === '' ? paragraph : paragraph.trimStart().slice(commands.length);
  return [
    ...commands.split(/\s+/).map((text) => ({ text, comparable: text.toLowerCase().replaceAll('_', '-') })),
    { text: rest, comparable: withoutImageMarks(rest.trim()) },
  ];
}
