import { leadingWords } from '#shared/comments';
import type { Entry } from './merge';

/** The newest turn that Hermes has or had is one that this app did not send, or its rows are gone. */
export interface ForeignChange {
  type: 'added' | 'erased';
  turnId: string;
}

/** Rows count as gone only if the last read of them succeeded, which is `areRowsCurrent`. */
export function foreignChange(entries: Entry[], areRowsCurrent: boolean): ForeignChange | null {
  // A report of background work is stored as a prompt with no words, by our own agent.
  const last = entries.findLast(
    ({ turn, link, record }) =>
      turn.prompt && leadingWords(turn.prompt) !== '' && (link ?? record?.state.type === 'settled'),
  );
  if (!last || (last.record && (last.link || !areRowsCurrent))) return null;
  return { type: last.record ? 'erased' : 'added', turnId: last.turn.id };
}
