import type { StoredMessage } from './state-db.ts';

export const NUDGED = 'verification_required';

/**
 * Makes the roles alternate, as Hermes does before each model call. A joined row keeps the first one's timestamp.
 * A row with a `display_kind` is never joined.
 *
 *     user "a", user "b"                       ->  user "a\n\nb"
 *     assistant "a" (nudged), assistant "b"    ->  assistant "b"
 *     assistant "a", assistant "b"             ->  assistant "a\nb"
 */
export function repair(messages: StoredMessage[]): StoredMessage[] {
  const repaired: StoredMessage[] = [];
  for (const message of messages) {
    const previous = repaired.at(-1);
    const staysApart = message.role === 'tool' || message.display_kind || previous?.display_kind;
    if (previous?.role !== message.role || staysApart) repaired.push(message);
    else repaired.splice(-1, 1, previous.finish_reason === NUDGED ? message : join(previous, message));
  }
  return repaired;
}

function join(first: StoredMessage, second: StoredMessage): StoredMessage {
  const content = [first.content, second.content].filter(Boolean).join(first.role === 'user' ? '\n\n' : '\n');
  return { ...first, content, tool_calls: second.tool_calls ?? first.tool_calls };
}
