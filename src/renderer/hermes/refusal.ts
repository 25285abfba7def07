import { type Failure, toFailure } from '#shared/failure';
import { useDialog } from '../ui/dialog-store';
import { toast } from '../ui/toast-store';

/** For a change that failed. If the dialog was closed before the answer came, a toast says what its page cannot. */
export function reportRefusal(error: unknown): Failure {
  const failure = toFailure(error);
  if (!useDialog.getState().dialog) toast(failure.cause, failure.remedy);
  return failure;
}
