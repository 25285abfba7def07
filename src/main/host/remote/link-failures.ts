import { FailureError, messageOf } from '#shared/failure';
import type { HostFacts } from '../host';

export const USE_SYSTEM_SSH = 'Have this server use the system ssh: set its command prefix to `ssh` and its name.';

export function linkFailure(cause: string, details?: string): FailureError {
  return new FailureError({
    kind: 'connection',
    cause,
    remedy: 'Check the network and that the server is up, then reconnect.',
    details: details?.trim() || undefined,
  });
}

export function reachFailure(place: string, error: unknown, platform: HostFacts['platform']): FailureError {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  const failure = (cause: string, remedy: string): FailureError =>
    new FailureError({ kind: 'connection', cause, remedy });
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return failure(`The address of ${place} could not be found.`, 'Check the name, and any VPN that it needs.');
  }
  if (code === 'ECONNREFUSED') {
    return failure(`${place} refused the connection.`, 'Check the port, and that its SSH server is running.');
  }
  if (code === 'EHOSTUNREACH' && platform === 'darwin') {
    return failure(
      `There is no route to ${place}.`,
      'If it is on your own network, allow Petasos in System Settings > Privacy & Security > Local Network.',
    );
  }
  return linkFailure(`${place} could not be reached.`, messageOf(error));
}
