import { FailureError } from '#shared/failure';
import { pathOf } from './keys';

const DISK_FULL = /No space left|Out of diskspace|quota exceeded|ENOSPC|EDQUOT/i;

export function isDiskFull(error: unknown): boolean {
  return error instanceof FailureError && DISK_FULL.test(`${error.failure.cause} ${error.failure.details}`);
}

export function diskFull(gitDir: string, details: string): FailureError {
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
  return new FailureError({
    kind: 'store',
    cause: details ? 'Git could not use the snapshots of this folder.' : 'Git was stopped before it had finished.',
    remedy: `Try again. If it happens again, delete ${gitDir}, which has this folder's snapshots.`,
    details: details || undefined,
  });
}

export function snapshotGone(): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: 'The snapshots of these changes are no longer on the disk.',
    remedy: 'The oldest snapshots make way for new ones. Later turns can still be reviewed and undone.',
  });
}
