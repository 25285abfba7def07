import type { Turn } from '#shared/transcript/model';

/** How many prompts and stretches of reply `after` has that `before` did not. */
export function countNewMessages(before: Turn[], after: Turn[]): number {
  const known = new Set(before.flatMap(messagesIn));
  return after.flatMap(messagesIn).filter((message) => !known.has(message)).length;
}

function messagesIn({ id, prompt, parts }: Turn): string[] {
  const replies = parts.flatMap((part) => (part.type === 'text' ? [`${id} ${part.text.trim()}`] : []));
  return prompt ? [id, ...replies] : replies;
}
