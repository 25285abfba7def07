import { FailureError } from '#shared/failure';
import { pathOf } from './keys';

const DISK_FULL = /No space left|Out of diskspace|quota exceeded|disk is full/i;

export function isDiskFull(error: unknown): boolean {
  return error instanceof FailureError && DISK_FULL.test(`${error.failure.cause} ${error.failure.details}`);
}

function diskFull(gitDir: string, details: string): FailureError {
  return new FailureError({
    kind: 'store',
    cause: 'The disk that holds the snapshots is full.',
    remedy: `Make room on the disk of ${gitDir}.`,
    details,
  });
}

export function gitFailure(gitDir: string, stderr: string): FailureError {
  const details = pathOf(stderr.slice(-2000)).trim();
  if (DISK_FULL.test(details)) return diskFull(gitDir, details);
  if (!details)
    return new FailureError({ kind: 'store', cause: 'Git was stopped before it had finished.', remedy: 'Try again.' });
  return new FailureError({
    kind: 'store',
    cause: 'Git could not use the snapshots of this folder.',
    remedy: `Try again. If it happens again, delete ${gitDir}, which has this folder's snapshots.`,
    details,
  });
}

/** Words a host's failure on one of the repository's own files for somebody who has never seen those. */
export function explained(gitDir: string, error: unknown): unknown {
  if (!(error instanceof FailureError) || !error.message.startsWith(gitDir)) return error;
  if (error.failure.kind === 'not-found') return snapshotGone();
  return isDiskFull(error) ? diskFull(gitDir, error.message) : error;
}

export function snapshotGone(): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'The snapshots of these changes are no longer on the disk.',
    remedy: 'The oldest snapshots make way for new ones. Later turns can still be reviewed and undone.',
  });
}
