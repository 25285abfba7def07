import type { Readable } from 'node:stream';
import { FailureError } from '#shared/failure';

/** Far above any real message: Hermes's largest carry a whole file twice, in a diff. @released */
export const MAX_LINE_CHARS = 64 * 1024 * 1024;

/** Splits on line feeds only. Node's readline also splits on U+2028, which JSON may hold, and has no limit. */
export async function* lines(stream: Readable, maxChars = MAX_LINE_CHARS): AsyncGenerator<string> {
  let open = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const pieces = String(chunk).split('\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      yield (open + piece).trimEnd();
      open = '';
    }
    open += rest;
    if (open.length > maxChars) {
      throw new FailureError({
        kind: 'limit',
        cause: `Hermes sent a line of more than ${maxChars.toLocaleString('en')} characters, so it was stopped.`,
        remedy: 'Ask again for less output at a time.',
      });
    }
  }
  if (open !== '') yield open;
}
