/** What went wrong, as far as code or the window has to tell failures apart. */
export const FAILURE_KINDS = [
  'hermes-not-found',
  'acp-missing',
  'no-provider',
  'bad-key',
  'rate-limit',
  'model-gone',
  'provider',
  'empty-reply',
  'agent-died',
  'gateway',
  'not-restored',
  'refused',
  'not-found',
  'no-access',
  'database',
  'store',
  'invalid',
  'limit',
  'timeout',
  'connection',
  'login',
  'host-key',
  'cancelled',
  'unexpected',
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

export interface Failure {
  kind: FailureKind;
  /** One sentence for the user that names what happened. */
  cause: string;
  /** What the user can do about it. */
  remedy: string;
  /** Raw output or a list of paths, shown as preformatted text. */
  details?: string;
}

export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.cause);
    this.name = 'FailureError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FailureError) return error.failure;
  return { kind: 'unexpected', cause: messageOf(error), remedy: 'Try again. If it happens again, the log has more.' };
}

export function isFailure(error: unknown, kind: FailureKind): error is FailureError {
  return error instanceof FailureError && error.failure.kind === kind;
}
