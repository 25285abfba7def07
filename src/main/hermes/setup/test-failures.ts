import { z } from 'zod';
import type { Failure } from '#shared/failure';
import { hostOf } from '../endpoints';

/** `status` is null where nothing answered. `type` is the class of the error in Python. */
export const failedTestSchema = z.object({
  address: z.string(),
  status: z.number().nullable(),
  type: z.string(),
  reason: z.string(),
});

/** Says which field of the form is at fault, as far as the provider's answer shows. */
export function explainTest(
  { address, status, type, reason }: z.infer<typeof failedTestSchema>,
  model: string,
): Failure {
  const host = hostOf(address);
  const details = [status && status !== 200 && `HTTP ${status}`, reason].filter(Boolean).join(': ') || undefined;
  const failure = (kind: Failure['kind'], cause: string, remedy: string): Failure => ({ kind, cause, remedy, details });

  if (type.includes('Timeout'))
    return failure('timeout', `${host} did not answer in time.`, 'Try again. A local model may still be loading.');
  if (type.includes('Connect'))
    return failure(
      'connection',
      `Hermes could not reach ${host}.`,
      'Check the address, and that the computer where Hermes runs can reach it.',
    );
  if (status === 401 || ((status === 400 || status === 403) && /api.?key/i.test(reason)))
    return failure(
      'bad-key',
      `${host} did not accept the key.`,
      'Check that you copied all of it, that it has not expired, and that it is for this provider.',
    );
  if (status === 402)
    return failure('provider', `The account at ${host} is out of credit.`, 'Add credit, or choose a free model.');
  if (status === 429)
    return failure(
      'rate-limit',
      `The account at ${host} has reached a limit.`,
      'Wait a little, or check its plan and credit.',
    );
  if ((status === 400 || status === 404) && /\bmodel/i.test(reason))
    return failure(
      'model-gone',
      `${host} does not offer the model ${model}.`,
      'Choose another, or check its spelling.',
    );
  if (status === 200 || status === 404 || status === 405)
    return failure(
      'invalid',
      `${host} answered, but not as a model's API does.`,
      'Check the address. Most end in `/v1`.',
    );
  return failure('provider', `The test at ${host} failed.`, 'Try again, or choose another model.');
}
