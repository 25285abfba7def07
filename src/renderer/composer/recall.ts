import type { ChatView } from '#shared/chat';

/**
 * The earlier prompt that an arrow key leads to, or null where the key should move the caret. Only an empty composer
 * or an unchanged recalled prompt is ever replaced.
 */
export function recall(
  { turns, open }: Pick<ChatView, 'turns' | 'open'>,
  { value, selectionStart }: HTMLTextAreaElement,
  key: string,
): string | null {
  if (key !== 'ArrowUp' && key !== 'ArrowDown') return null;
  const towards = key === 'ArrowUp' ? value.slice(0, selectionStart) : value.slice(selectionStart);
  const prompts = ['', ...new Set([...turns, open].flatMap((turn) => turn?.prompt?.text || []).reverse())];
  const at = prompts.indexOf(value);
  return at < 0 || towards.includes('\n') ? null : (prompts[at + (key === 'ArrowUp' ? 1 : -1)] ?? null);
}
