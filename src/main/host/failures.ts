import { FailureError, messageOf } from '#shared/failure';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

export function fileFailure(path: string, error: unknown): FailureError {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) {
    return new FailureError({ kind: 'not-found', cause: `${path} does not exist.`, remedy: 'Check the path.' });
  }
  if (hasCode(error, 'EACCES', 'EPERM')) {
    return new FailureError({
      kind: 'no-access',
      cause: `You have no access to ${path}.`,
      remedy: 'Check its owner and its permissions.',
    });
  }
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) {
    return new FailureError({
      kind: 'limit',
      cause: `${path} could not be written, as its disk is full.`,
      remedy: 'Free some space, and try again.',
    });
  }
  return new FailureError({
    kind: 'unexpected',
    cause: `${path} could not be used: ${messageOf(error)}.`,
    remedy: 'Check the file and its disk.',
  });
}

export function queryFailure(path: string, error: { code: string; message: string }): FailureError {
  if (!error.code.startsWith('SQLITE_')) return fileFailure(path, Object.assign(new Error(error.message), error));
  const [cause, remedy] = /BUSY|LOCKED/.test(error.code)
    ? [`${path} is locked by another program.`, 'Retry when that has finished.']
    : /CORRUPT|NOTADB/.test(error.code)
      ? [`${path} is damaged.`, 'Run `hermes doctor`, or put back a backup of the file.']
      : [`${path} could not be read: ${error.message}.`, 'Retry. If it fails again, run `hermes doctor`.'];
  return new FailureError({ kind: 'database', cause, remedy, details: `${error.code}: ${error.message}` });
}

export function closingFailure(): FailureError {
  return new FailureError({ kind: 'cancelled', cause: 'The window is closing.', remedy: '' });
}
