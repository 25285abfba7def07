import { stripVTControlCharacters } from 'node:util';
import {
  client,
  type ClientConnection,
  type CreateElicitationRequest,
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
import type { HideKeys } from '../setup/hidden-keys';
import { EXTENSION_EVENT, type ExtensionEvent, extensionEventSchema } from './extension-link';
import { lines } from './lines';
import { MASKED_PROMPT, type MaskedPrompt, maskedPromptSchema, type Reply } from './questions';
import { wire } from './wire';

const KEPT_OUTPUT_LINES = 500;
const KEPT_LINE_CHARS = 4000;

/** A process that has closed its output is given this long to exit by itself, so that its own exit code is known. */
const EXIT_WITHIN_MS = 1000;

export interface Incoming {
  onPermission(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse>;
  onQuestion(request: CreateElicitationRequest, signal: AbortSignal): Promise<Reply>;
  onMaskedPrompt(prompt: MaskedPrompt, signal: AbortSignal): Promise<Reply>;
  onMaskedPromptCancelled(promptId: string): void;
}

/** Hermes answered a request with an error. It puts the real reason in `data.details` or `data.reason`. */
export class Refusal extends Error {}

const reasonSchema = z.union([
  z.object({ details: z.string() }).transform(({ details }) => details),
  z.object({ reason: z.string() }).transform(({ reason }) => reason),
]);

/** One `hermes acp` process as a JSON-RPC peer. */
export class AgentProcess {
  /** The latest lines of stderr and stray stdout. */
  readonly output: string[] = [];
  readonly onOutput = new Listeners<string>();
  readonly onExtensionEvent = new Listeners<ExtensionEvent>();
  /** Settles when the process is gone, for whatever reason, with what to tell a user who did not expect it. */
  readonly gone: Promise<Failure>;
  readonly #connection: ClientConnection;

  constructor(
    readonly process: HostProcess,
    onUpdate: (notification: SessionNotification) => void,
    incoming: Incoming,
    private readonly log: Log,
    private readonly hideKeys: HideKeys,
  ) {
    this.#connection = client({ name: 'petasos' })
      .onNotification('session/update', ({ params }) => onUpdate(params))
      .onNotification(EXTENSION_EVENT, extensionEventSchema, ({ params }) => this.onExtensionEvent.emit(params))
      .onRequest('session/request_permission', ({ params, signal }) => incoming.onPermission(params, signal))
      .onRequest('elicitation/create', ({ params, signal }) => incoming.onQuestion(params, signal))
      .onRequest(MASKED_PROMPT, maskedPromptSchema, ({ params, signal }) => incoming.onMaskedPrompt(params, signal))
      .onNotification(`${MASKED_PROMPT}_cancel`, maskedPromptSchema.pick({ promptId: true }), ({ params }) =>
        incoming.onMaskedPromptCancelled(params.promptId),
      )
      .connect(wire(process, log, (line) => this.#keep(line), hideKeys));
    this.gone = this.#watch(this.#readStderr());
  }

  /** Rejects with a `Refusal`, or with a `FailureError` if the process goes first. */
  async request(method: string, params: object): Promise<unknown> {
    try {
      return await this.#connection.agent.request(method, params);
    } catch (error) {
      if (!(error instanceof RequestError)) throw new FailureError(await this.gone);
      throw new Refusal(reasonSchema.safeParse(error.data).data ?? error.message);
    }
  }

  notify(method: string, params: object): void {
    this.#connection.agent.notify(method, params).catch((error: unknown) => {
      this.log('app', `Could not send ${method}: ${messageOf(error)}`);
    });
  }

  async #readStderr(): Promise<void> {
    try {
      for await (const line of lines(this.process.stderr)) this.#keep(this.hideKeys(line));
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
