import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { queryFailure } from '../failures';
import type { Row } from '../host';
import type { QueryAnswer, QueryRequest } from './query-worker';
// oxlint-disable-next-line import/default -- The bundler makes this export.
import workerPath from './query-worker?modulePath';

// For `?immutable=1`. better-sqlite3 reads this once, when the process first opens a database, our own store included.
process.env.SQLITE_USE_URI = '1';

/** Runs queries one at a time on a thread of its own, which is started on demand. */
export class QueryLane {
  #worker: Promise<Worker> | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  constructor(private readonly idleMs: number | null) {}

  /** A query that has started cannot be interrupted, but its caller is let go at once. */
  query(request: QueryRequest, signal: AbortSignal): Promise<Row[][]> {
    const { promise, resolve, reject } = Promise.withResolvers<Row[][]>();
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    this.#queue = this.#queue
      .then(() => this.#ask(request, signal))
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', onAbort));
    return promise;
  }

  /** Waits for the thread to be idle: ending it inside native code can take the process down. */
  async close(): Promise<void> {
    clearTimeout(this.#idle);
    const closing = this.#queue.then(async () => {
      const worker = this.#worker;
      this.#worker = null;
      await (await worker)?.terminate();
    });
    this.#queue = Promise.allSettled([closing]);
    await this.#queue;
  }

  async #ask(request: QueryRequest, signal: AbortSignal): Promise<Row[][]> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const answer = await this.#exchange(request);
    if (this.idleMs !== null) this.#idle = setTimeout(() => void this.close(), this.idleMs).unref();
    if ('rows' in answer) return answer.rows;
    throw queryFailure(request.database, answer);
  }

  async #exchange(request: QueryRequest): Promise<QueryAnswer> {
    try {
      const worker = await (this.#worker ??= startWorker());
      worker.postMessage(request);
      const [answer] = await once(worker, 'message');
      return answer;
    } catch (error) {
      this.#worker = null;
      throw error;
    }
  }
}

async function startWorker(): Promise<Worker> {
  const worker = new Worker(workerPath);
  await once(worker, 'message');
  return worker;
}
