import type { HistoryStatus } from '#shared/chat';
import { FailureError } from '#shared/failure';
import type { RowReader } from './row-reader';

/** How often a read of the whole chat is begun, when Hermes gives the rows new ids under it. */
const WHOLE_READS = 3;

interface Transcript {
  readonly status: HistoryStatus;
  refresh(): Promise<void>;
  loadBackTo(key: null): Promise<unknown>;
}

/** Reads every turn with every result. It fails rather than leave a part for the whole. */
export async function loadAll(transcript: Transcript, rows: RowReader): Promise<void> {
  for (let reads = 1; ; reads++) {
    await rows.idle();
    await transcript.loadBackTo(null);
    await rows.idle();
    if ((await rows.loadResults(() => true)) === 'done') break;
    await transcript.refresh();
    if (reads < WHOLE_READS) continue;
    const cause = 'Hermes kept rewriting this chat while it was being read.';
    throw new FailureError({ kind: 'refused', cause, remedy: 'Try again when it has finished.' });
  }
  const { failure } = rows.status;
  if (failure) throw new FailureError(failure);
  if (!transcript.status.hasEarlier) return;
  const cause = 'The chat was left before all of it had been read.';
  throw new FailureError({ kind: 'refused', cause, remedy: 'Try again.' });
}
