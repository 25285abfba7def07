import { Writable } from 'node:stream';
import { z } from 'zod';
import type { FailureError } from '#shared/failure';
import { fileFailure } from '../failures';
import type { Command, Exit, HostProcess, HostTerminal, ProcessRelay, TerminalSize } from '../host';
import type { ProcessIdentity } from './frames';
import { JobOutput } from './job-output';
import type { Leftovers } from './leftovers';
import type { Call, CallFrame, Link } from './link';
import { Outbox } from './outbox';

const STDOUT = 1;
const UNKNOWN_EXIT: Exit = { code: null, signal: null };
const exit = z.object({ code: z.number().nullable(), signal: z.string().nullable() });

export interface JobPlan {
  command: Command & { size?: TerminalSize };
  relay?: { id: string; lingerMs: number; backlogBytes: number };
}

export interface JobOwner {
  leftovers: Leftovers;
  /** Removes a relay now, or else through the next link. Never rejects. */
  retire(relay: string): Promise<void>;
  /** There is a turn to deliver or to follow, and no link. */
  needLink(): void;
}

/** A program on the server. Under a relay it goes on over the next link; otherwise it ends with its own. */
export class Job {
  readonly #started = Promise.withResolvers<void>();
  readonly #exited = Promise.withResolvers<Exit>();
  readonly #gone = Promise.withResolvers<void>();
  readonly started = this.#started.promise;
  /** Settles when nothing more is to be done for it over this link. */
  readonly gone = this.#gone.promise;
  readonly #input = new Outbox();
  readonly #stdout = new JobOutput(() => this.#acknowledge());
  readonly #stderr = new JobOutput(() => this.#acknowledge());
  #call: Call | null = null;
  #identity: ProcessIdentity | null = null;
  #relay: string | undefined;
  #phase: 'running' | 'ending' | 'leaving' | 'over' = 'running';
  #awaiting = false;
  #received = 0;
  #acknowledged = 0;
  #ackDue = false;

  constructor(
    link: Link,
    private readonly plan: JobPlan,
    private readonly owner: JobOwner,
  ) {
    this.#relay = plan.relay?.id;
    this.#open(link, 'spawn', plan);
  }

  get holdsTurn(): boolean {
    return this.#awaiting && this.#phase === 'running';
  }

  resume(link: Link): void {
    if (this.#call || this.#phase === 'over') return;
    this.#acknowledged = this.#received;
    this.#open(link, 'attach', { relay: this.#relay, received: this.#received, process: this.#identity });
  }

  end(): Promise<void> {
    if (this.#phase === 'leaving') return Promise.resolve();
    if (this.#phase === 'running') {
      this.#phase = 'ending';
      if (this.#call) this.#call.send({ t: 'end' });
      else this.#abandon();
    }
    return this.gone;
  }

  /** For the host's close, after which there is no next link to wait for. */
  release(): Promise<void> {
    if (this.#phase === 'leaving' && !this.#call) this.#finish(UNKNOWN_EXIT);
    void this.end();
    return this.gone;
  }

  asProcess(): HostProcess {
    // Writes never wait here, so that a label or a leave cannot overtake the request that it is about.
    const stdin = new Writable({
      write: (chunk: Buffer, _encoding, done) => {
        if (this.#phase !== 'over') this.#input.putBytes(chunk);
        done();
      },
      final: (done) => {
        this.#input.put({ t: 'eof' });
        done();
      },
    });
    stdin.on('error', () => stdin.destroy());
    return {
      stdin,
      stdout: this.#stdout.stream,
      stderr: this.#stderr.stream,
      exited: this.#exited.promise,
      end: () => this.end(),
      ...(this.#relay === undefined ? {} : { relay: this.#asRelay() }),
    };
  }

  asTerminal(): HostTerminal {
    return {
      output: this.#stdout.stream,
      write: (input) => this.#input.putBytes(Buffer.from(input)),
      resize: (size) => this.#call?.send({ t: 'resize', size }),
      exited: this.#exited.promise,
      end: () => this.end(),
    };
  }

  #asRelay(): ProcessRelay {
    return {
      label: (text) => this.#input.put({ t: 'label', text }),
      awaitAnswer: (request) => {
        this.#awaiting = request !== null;
        this.#input.put({ t: 'await', request });
        if (this.holdsTurn && !this.#call) this.owner.needLink();
      },
      delayMs: () => this.#stdout.delayMs(),
      detach: () => {
        if (this.#phase !== 'running') return;
        this.#phase = 'leaving';
        this.#input.put({ t: 'leave' });
      },
    };
  }

  #open(link: Link, op: string, args: object): void {
    this.#call = link.call(op, args, {
      onFrame: (header, body) => this.#take(link, header, body),
      onBroken: (failure) => this.#onBroken(failure),
    });
    this.#input.attach(this.#call.send);
  }

  #take(link: Link, header: CallFrame, body: Buffer): void {
    switch (header.t) {
      case 'started':
        this.#identity = header.process;
        if (!header.relayed) this.#relay = undefined;
        return this.#started.resolve();
      case 'ack':
        return this.#input.acknowledge(header.n);
      case 'out':
        this.#received = header.n + 1;
        (header.stream === STDOUT ? this.#stdout : this.#stderr).push(body, link.toOurClock(header.at));
        return this.#acknowledge();
      case 'done':
        this.#call?.send({ t: 'ack', n: header.n + 1 });
        return this.#finish(exit.parse(header.result), this.#retire());
      case 'failed':
        this.#started.reject(
          fileFailure(header.path ?? this.plan.command.argv[0] ?? '', Object.assign(new Error(header.message), header)),
        );
        return this.#abandon();
      case 'lost':
        this.#started.reject(fileFailure(this.plan.command.argv[0] ?? '', 'the server ended it before it started'));
        // A turn whose output was too much to keep runs on, and shows among the running agents.
        return this.#finish(UNKNOWN_EXIT, this.#phase === 'ending' ? this.#retire() : undefined);
    }
  }

  /** The server holds the program back while acknowledgements stay out. */
  #acknowledge(): void {
    if (this.#ackDue) return;
    this.#ackDue = true;
    queueMicrotask(() => {
      this.#ackDue = false;
      if (this.#stdout.full || this.#stderr.full || this.#acknowledged === this.#received) return;
      this.#acknowledged = this.#received;
      this.#call?.send({ t: 'ack', n: this.#received });
    });
  }

  #onBroken(failure: FailureError): void {
    this.#call = null;
    this.#input.attach(null);
    this.#started.reject(failure);
    if (this.#relay === undefined || !this.#identity || this.#phase === 'ending') this.#abandon();
  }

  #abandon(): void {
    if (this.#identity) this.owner.leftovers.processes.add(this.#identity);
    this.#finish(UNKNOWN_EXIT, this.#retire());
  }

  async #retire(): Promise<void> {
    if (this.#relay !== undefined) await this.owner.retire(this.#relay);
  }

  #finish(result: Exit, cleanup?: Promise<void>): void {
    this.#phase = 'over';
    this.#call?.forget();
    this.#call = null;
    this.#input.attach(null);
    this.#stdout.stream.push(null);
    this.#stderr.stream.push(null);
    this.#exited.resolve(result);
    this.#gone.resolve(cleanup);
  }
}
