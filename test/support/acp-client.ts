import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { habitsOf } from '../../src/main/demo/habits.ts';
import { Peer } from '../../src/main/demo/peer.ts';
import { StandIn } from '../../src/main/demo/stand-in.ts';
import { StateDb, type StoredMessage } from '../../src/main/demo/state-db.ts';
import type { World } from './world.ts';

interface Update {
  sessionUpdate: string;
  title?: string;
  messageId?: string;
  toolCallId?: string;
  status?: string;
  content?: { text?: string } | { content?: { text?: string } }[];
  availableCommands?: { name: string }[];
}

interface Answer {
  result?: {
    sessionId?: string;
    stopReason?: string;
    usage?: object;
    configOptions?: { id: string; currentValue: string }[];
  };
  error?: { message: string; data?: { details?: string } };
}

/** A request or notification from the agent. */
export interface Asked {
  method: string;
  params: Record<string, unknown>;
  answer(result: object): void;
}

export const selected = (optionId: string) => ({ outcome: { outcome: 'selected', optionId } });

export interface RunningAgent {
  stdin: Writable;
  stdout: Readable;
  kill(): Promise<unknown>;
}

/** The world's `hermes acp`. */
export function spawnAgent(world: World): RunningAgent {
  const child = spawn(join(world.bin, 'hermes'), ['-p', 'default', 'acp'], {
    cwd: world.project,
    env: { HOME: world.home, HERMES_HOME: world.hermesHome, PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  return { stdin: child.stdin, stdout: child.stdout, kill: () => (child.kill('SIGKILL'), exited) };
}

/**
 * The stand-in inside the test's own process, which spares the half second of each start. It can be killed only
 * between turns, and it does not wait for a lock, since the test that holds one would be held up too.
 */
export function embedStandIn(world: World, version: string): RunningAgent {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const db = new StateDb(world.hermesHome, habitsOf(version));
  db.sqlite.pragma('busy_timeout = 0');
  const peer = new Peer();
  peer.write = (line) => void stdout.write(line);
  const standIn = new StandIn(peer, db, version);
  const onModelCall = (model: string, messages: StoredMessage[]) => world.model.record(model, messages);
  peer.serve((method, params) => {
    if (standIn.session) standIn.session.onModelCall = onModelCall;
    return standIn.handle(method, params);
  }, stdin);
  // The last turn's title may still be on its way.
  return { stdin, stdout, kill: () => tick().then(() => db.sqlite.close()) };
}

/** One agent, driven with none of Petasos's code. It allows whatever it is asked, unless it is to hold requests. */
export class AcpClient {
  readonly updates: Update[] = [];
  readonly asked: Asked[] = [];
  holdsRequests = false;
  capabilities = {};
  sessionId = '';
  readonly #child: RunningAgent;
  readonly #cwd: string;
  readonly #pending = new Map<number, (answer: Answer) => void>();
  #nextId = 0;

  constructor(world: World, agent = spawnAgent(world)) {
    this.#cwd = world.project;
    this.#child = agent;
    createInterface({ input: this.#child.stdout }).on('line', (line) => {
      // Hermes also prints advice for people on standard output.
      if (!line.startsWith('{')) return;
      const { id, method, params, ...answer } = JSON.parse(line);
      if (method === 'session/update') this.updates.push(params.update);
      else if (method) {
        this.asked.push({ method, params, answer: (result) => this.#send({ id, result }) });
        if (!this.holdsRequests) this.asked.at(-1)!.answer(selected('allow_once'));
      } else this.#pending.get(id)?.(answer);
    });
  }

  /** Loads that session, or makes a new one. */
  async open(sessionId?: string) {
    await this.request('initialize', { protocolVersion: 1, clientCapabilities: this.capabilities });
    const params = { sessionId, cwd: this.#cwd, mcpServers: [] };
    const answer = await this.request(sessionId ? 'session/load' : 'session/new', params);
    this.sessionId = sessionId ?? answer.result?.sessionId ?? '';
    return answer;
  }

  request(method: string, params: object) {
    const id = this.#nextId++;
    return new Promise<Answer>((resolve) => {
      this.#pending.set(id, resolve);
      this.#send({ id, method, params });
    });
  }

  /** `ending` is the stop reason, or the details of the error. */
  async prompt(text: string) {
    const from = this.updates.length;
    const params = { sessionId: this.sessionId, prompt: [{ type: 'text', text }] };
    const { result, error } = await this.request('session/prompt', params);
    return { ending: result?.stopReason ?? error?.data?.details, said: this.said(from), usage: result?.usage };
  }

  cancel() {
    this.#send({ method: 'session/cancel', params: { sessionId: this.sessionId } });
  }

  /** The reply text of the updates from that index on. */
  said(from = 0) {
    return this.updates
      .slice(from)
      .map(({ sessionUpdate, content }) =>
        sessionUpdate === 'agent_message_chunk' && !Array.isArray(content) ? content?.text : '',
      )
      .join('');
  }

  updatesOf(kind: string) {
    return this.updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  }

  /** Closes the agent's standard input. */
  leave() {
    this.#child.stdin.end();
  }

  async kill() {
    await this.#child.kill();
  }

  #send(message: object) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
