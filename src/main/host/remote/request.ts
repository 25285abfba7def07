import { FailureError } from '#shared/failure';
import { queryFailure } from '../failures';
import type { Link } from './link';
import { Outbox } from './outbox';

export interface Request {
  op: string;
  args: object;
  /** What a failure is about. */
  subject: string;
  /** The call is about many files, and a failure says which. */
  namesFile?: boolean;
  upload?: Uint8Array;
  limitMs?: number;
}

export interface Reply {
  result: unknown;
  body: Buffer;
}

/** One call with one reply. When the caller gives up, the work stops on the server too. */
export function request(
  link: Link,
  { op, args, subject, namesFile, upload, limitMs }: Request,
  signal: AbortSignal,
): Promise<Reply> {
  signal.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<Reply>();
  const parts: Buffer[] = [];
  const outbox = new Outbox();
  const call = link.call(op, args, {
    onBroken: reject,
    onFrame(header, body) {
      if (header.t === 'out') {
        parts.push(body);
        call.send({ t: 'ack', n: header.n + 1 });
      } else if (header.t === 'ack') outbox.acknowledge(header.n);
      else if (header.t === 'done') resolve({ result: header.result, body: Buffer.concat(parts) });
      else if (header.t === 'failed') reject(queryFailure((namesFile && header.path) || subject, header));
    },
  });
  if (upload) {
    outbox.attach(call.send);
    outbox.putBytes(upload);
    outbox.put({ t: 'eof' });
  }

  const giveUp = (reason: unknown): void => {
    call.send({ t: 'cancel' });
    reject(reason);
  };
  const onAbort = (): void => giveUp(signal.reason);
  const timer = limitMs === undefined ? undefined : setTimeout(() => giveUp(tooSlow(subject, limitMs)), limitMs);
  signal.addEventListener('abort', onAbort);
  return promise.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    call.forget();
  });
}

function tooSlow(subject: string, limitMs: number): FailureError {
  return new FailureError({
    kind: 'timeout',
    cause: `Reading ${subject} on the server took more than ${limitMs / 1000} s.`,
    remedy: 'Retry. If it happens again, check the load on the server and the speed of the link.',
  });
}
