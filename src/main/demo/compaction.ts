import type { Habits } from './habits.ts';
import { SIDE_ANSWER } from './scripts.ts';
import type { StoredMessage } from './state-db.ts';

const HEAD_ROWS = 3;
const MIN_TAIL_ROWS = 3;
const MAX_TAIL_ROWS = 8;

const SUMMARY = `[CONTEXT COMPACTION — REFERENCE ONLY]\n${SIDE_ANSWER}\n\n--- END OF CONTEXT SUMMARY ---`;

/**
 * Replaces the middle of a conversation by a summary, or gives null if it is too short. Only an agent's first
 * compaction keeps a head. Hermes also keeps a longer tail of big messages, which the stand-in does not.
 *
 *     q0 a0 q1 a1 q2 a2 q3 a3 q4 a4  ->  q0 a0 q1 summary q3 a3 q4 a4
 *     q0 a0 q1 a1 q2 a2 q3 a3        ->  q0 a0 q1 a2+summary q3 a3
 */
export function compact(messages: StoredMessage[], isFirst: boolean, habits: Habits): StoredMessage[] | null {
  let headEnd = isFirst ? HEAD_ROWS : 0;
  if (messages.length <= headEnd + MIN_TAIL_ROWS + 1) return null;
  // A tool's result stays with its call, at both cuts.
  while (messages[headEnd]?.role === 'tool') headEnd++;
  const tailRows = Math.min(MAX_TAIL_ROWS, Math.max(MIN_TAIL_ROWS, messages.length - headEnd - 3));
  let tailStart = messages.length - tailRows;
  while (messages[tailStart]?.role === 'tool') tailStart--;
  const lastPrompt = messages.findLastIndex(({ role }) => role === 'user');
  if (lastPrompt > headEnd) tailStart = Math.min(tailStart, lastPrompt);

  const head = messages.slice(0, headEnd);
  const [next, ...rest] = messages.slice(tailStart);
  if (!next || tailStart <= headEnd) return null;
  const before = head.at(-1)?.role ?? (habits.summaryOpensAsUser ? 'assistant' : 'user');
  const role = (before === 'user' ? ['assistant'] : before === 'tool' ? ['user', 'assistant'] : ['user']).find(
    (candidate) => candidate !== next.role,
  );
  if (role) return [...head, { role, content: SUMMARY }, next, ...rest];
  // No role would alternate with both neighbours, so the summary shares the next row.
  const content =
    head.length === 0 && next.role === 'user'
      ? `${SUMMARY}\n\n${next.content}`
      : `[PRIOR CONTEXT]\n${next.content ?? ''}\n\n[END OF PRIOR CONTEXT]\n\n${SUMMARY}`;
  return [...head, { ...next, content }, ...rest];
}
