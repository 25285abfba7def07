import type { Prompt } from '#shared/transcript/model';
import { wordingOf } from '#shared/wording';
import { withoutImageMarks } from './quirks';

/** When it loads a session, Hermes joins a prompt that got no reply to the next one with this. */
export const PROMPT_JOINT = '\n\n';

export interface Paragraph {
  text: string;
  /** Without what Hermes adds or trims when it stores a prompt, so that it is the same as sent and as stored. */
  comparable: string;
}

/** A prompt, cut at each place where Hermes may have joined two. There is always at least one. */
export function paragraphsOf(prompt: Prompt): Paragraph[] {
  const paragraphs = wordingOf(prompt)
    .split(PROMPT_JOINT)
    .map((text) => ({ text, comparable: withoutImageMarks(text.trim()) }))
    .filter(({ comparable }) => comparable !== '');
  return paragraphs.length > 0 ? paragraphs : [{ text: '', comparable: '' }];
}
