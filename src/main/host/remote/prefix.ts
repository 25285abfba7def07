import { FailureError, toFailure } from '#shared/failure';
import type { HostProcess } from '../host';
import { type Connection, hasLink, type Shell, tailOf } from './connection';
import { linkFailure } from './link-failures';

/** `ssh` joins its words for a shell and `docker exec` keeps them apart. The one word `sh` means the same to both. */
export async function openPrefix(argv: string[], connection: Connection): Promise<Shell> {
  const name = argv.join(' ');
  connection.step(`Starting \`${name}\``, connection.limits.approvalMs);
  const process = await startLocal([...argv, 'sh'], connection);
  const words = tailOf(process.stderr);

  const showLink = (chunk: unknown): void => {
    if (hasLink(String(chunk))) connection.showBanner(String(chunk));
  };
  process.stderr.on('data', showLink);
  // Once the shell speaks, the login is over. The listener must not start the flow before the reader is there.
  process.stdout.pause().once('data', () => process.stderr.off('data', showLink));
  void process.exited.then(() => connection.fail(prefixFailure(name, words())));
  return process;
}

/** Starts a program on this computer that lives as long as the connection. */
export async function startLocal(argv: string[], connection: Connection): Promise<HostProcess> {
  try {
    const process = await connection.options.local.spawn({ argv }, connection.signal);
    connection.onEnd(() => process.end());
    return process;
  } catch (error) {
    connection.signal.throwIfAborted();
    const { cause } = toFailure(error);
    throw new FailureError({ kind: 'invalid', cause, remedy: "Check the command in this server's settings." });
  }
}

function prefixFailure(name: string, words: string): FailureError {
  const kind = /Host key verification failed/.test(words)
    ? 'host-key'
    : /Permission denied \(|Too many authentication failures/.test(words)
      ? 'login'
      : null;
  if (!kind) return linkFailure(`\`${name}\` ended.`, words);
  return new FailureError({
    kind,
    cause: kind === 'login' ? `\`${name}\` was refused the login.` : `\`${name}\` does not trust the host key.`,
    remedy: 'Run it in a terminal, and see that it gets in without asking anything.',
    details: words.trim(),
  });
}
