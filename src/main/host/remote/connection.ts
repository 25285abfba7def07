import type { Readable, Writable } from 'node:stream';
import type { FailureError } from '#shared/failure';
import type { LinkQuestion } from '#shared/link';
import { linkFailure } from './link-failures';
import type { Limits, RemoteOptions } from './options';
import { unlessAborted } from '../unless-aborted';

/** The pipes of a `sh` on the server. */
export interface Shell {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

/** Owns all that one connection opens, from its first step to its end, and keeps each step within a time limit. */
export class Connection {
  readonly #life = new AbortController();
  readonly #cleanups: (() => unknown)[] = [];
  readonly #ended = Promise.withResolvers<FailureError>();
  readonly signal = this.#life.signal;
  /** Gives the reason for the end. */
  readonly ended = this.#ended.promise;
  #cleaned: Promise<unknown> | null = null;
  #deadline: NodeJS.Timeout | undefined;

  constructor(
    readonly options: RemoteOptions,
    readonly limits: Limits,
  ) {}

  /** Ends the connection unless another step begins in time. */
  step(what: string, withinMs = this.limits.stepMs): void {
    this.stopClock();
    if (this.signal.aborted) return;
    const late = linkFailure(`${what} took more than ${withinMs / 1000} s.`);
    this.#deadline = setTimeout(() => this.fail(late), withinMs);
  }

  stopClock(): void {
    clearTimeout(this.#deadline);
  }

  wait<Value>(work: Promise<Value>): Promise<Value> {
    return unlessAborted(this.signal, work);
  }

  /** The user has no time limit. */
  async ask(question: LinkQuestion): Promise<string | null> {
    this.signal.throwIfAborted();
    this.stopClock();
    const answer = await this.wait(this.options.ask(question, this.signal));
    this.step('Logging in', this.limits.approvalMs);
    return answer;
  }

  showBanner(text: string): void {
    if (hasLink(text)) this.step('Logging in', this.limits.browserMs);
    this.options.onBanner(text);
  }

  notice(text: string): void {
    this.options.log('app', text);
    this.options.onNotice?.(text);
  }

  onEnd(cleanup: () => unknown): void {
    if (this.signal.aborted) cleanup();
    else this.#cleanups.unshift(cleanup);
  }

  /** The first reason stands. */
  fail(reason: FailureError): void {
    if (this.signal.aborted) return;
    this.stopClock();
    this.#life.abort(reason);
    this.#ended.resolve(reason);
    this.#cleaned = Promise.allSettled(this.#cleanups.map(async (cleanup) => cleanup()));
  }

  async close(reason: FailureError): Promise<void> {
    this.fail(reason);
    await this.#cleaned;
  }
}

export function hasLink(text: string): boolean {
  return /https?:\/\//.test(text);
}

/** Drains a stream, and gives a way to see its last words. */
export function tailOf(stream: Readable): () => string {
  let tail = '';
  stream.on('data', (chunk) => (tail = (tail + String(chunk)).slice(-2000)));
  return () => tail;
}
