import type { Readable } from 'node:stream';
import { FailureError } from '#shared/failure';
import type { Command, Host } from './host';

const MAX_OUTPUT_CHARS = 4_000_000;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end. The signal, or the time limit, ends it. */
export async function run(
  host: Host,
  command: Command,
  signal: AbortSignal,
  { input = '', timeoutMs = 60_000 }: { input?: string; timeoutMs?: number } = {},
): Promise<Finished> {
  const process = await host.spawn(command, signal);
  let late = false;
  const end = (): void => void process.end();
  const timer = setTimeout(() => {
    late = true;
    end();
  }, timeoutMs);
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  try {
    process.stdin.end(input);
    const [stdout, stderr, { code }] = await Promise.all([
      collect(process.stdout),
      collect(process.stderr),
      process.exited,
    ]);
    signal.throwIfAborted();
    if (!late) return { code, stdout, stderr };
    throw new FailureError({
      kind: 'timeout',
      cause: `${command.argv[0]} did not finish within ${timeoutMs / 1000} s, and was stopped.`,
      remedy: 'Run it in a terminal to see what it waits for.',
      details: (stdout + stderr).slice(-2000) || undefined,
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
  }
}

async function collect(stream: Readable): Promise<string> {
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) if (text.length <= MAX_OUTPUT_CHARS) text += String(chunk);
  return text.length > MAX_OUTPUT_CHARS ? `${text.slice(0, MAX_OUTPUT_CHARS)}\n[The rest was cut.]` : text;
}
