import { stripVTControlCharacters } from 'node:util';
import {
  client,
  type ClientConnection,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { HostProcess } from '#main/host/host';
import { type Failure, FailureError, messageOf } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Log } from '#shared/log';
import { explainExit } from '../failures';
import { lines } from './lines';
import { wire } from './wire';

const KEPT_OUTPUT_LINES = 500;
const KEPT_LINE_CHARS = 4000;

/** A process that has closed its output is given this long to exit by itself, so that its own exit code is known. */
const EXIT_WITHIN_MS = 1000;

export interface Incoming {
  onUpdate(notification: SessionNotification): void;
  onPermission(request: RequestPermissionRequest): Promise<RequestPermissionResponse>;
}

/** Hermes answered a request with an error. It puts the real reason in `data.details`. */
export class Refusal extends Error {}

const errorData = z.object({ details: z.string() });

/** One `hermes acp` process as a JSON-RPC peer. */
export class AgentProcess {
  /** The latest lines of stderr and stray stdout. */
  readonly output: string[] = [];
  readonly onOutput = new Listeners<string>();
  /** Settles when the process is gone, for whatever reason, with what to tell a user who did not expect it. */
  readonly gone: Promise<Failure>;
  readonly #connection: ClientConnection;

  constructor(
    readonly process: HostProcess,
    incoming: Incoming,
    private readonly log: Log,
  ) {
    this.#connection = client({ name: 'petasos' })
      .onNotification('session/update', ({ params }) => incoming.onUpdate(params))
      .onRequest('session/request_permission', ({ params }) => incoming.onPermission(params))
      .connect(wire(process, log, (line) => this.#keep(line)));
    this.gone = this.#watch(this.#readStderr());
  }

  /** Rejects with a `Refusal`, or with a `FailureError` if the process goes first. */
  async request(method: string, params: object): Promise<unknown> {
    try {
      return await this.#connection.agent.request(method, params);
    } catch (error) {
      if (!(error instanceof RequestError)) throw new FailureError(await this.gone);
      throw new Refusal(errorData.safeParse(error.data).data?.details ?? error.message);
    }
  }

  notify(method: string, params: object): void {
    this.#connection.agent.notify(method, params).catch((error: unknown) => {
      this.log('app', `Could not send ${method}: ${messageOf(error)}`);
    });
  }

  async #readStderr(): Promise<void> {
    try {
      for await (const line of lines(this.process.stderr)) this.#keep(line);
    } catch (error) {
      this.log('app', `Stopped reading Hermes's stderr: ${messageOf(error)}`);
    }
  }

  #keep(raw: string): void {
    const line = stripVTControlCharacters(raw.slice(0, KEPT_LINE_CHARS));
    if (this.output.push(line) > KEPT_OUTPUT_LINES) this.output.shift();
    this.log('hermes', line);
    this.onOutput.emit(line);
  }

  async #watch(stderrRead: Promise<void>): Promise<Failure> {
    await this.#connection.closed;
    const overdue = setTimeout(() => void this.process.end(), EXIT_WITHIN_MS);
    const exit = await this.process.exited;
    clearTimeout(overdue);
    // Its tools may still be running.
    await Promise.all([this.process.end(), stderrRead]);
    const reason: unknown = this.#connection.signal.reason;
    return reason instanceof FailureError ? reason.failure : explainExit(exit, this.output);
  }
}
