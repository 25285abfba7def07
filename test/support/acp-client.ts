import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { World } from './world.ts';

interface Update {
  sessionUpdate: string;
  title?: string;
  content?: { text?: string } | { content?: { text?: string } }[];
  availableCommands?: { name: string }[];
}

interface Answer {
  result?: { sessionId?: string; stopReason?: string; usage?: object };
  error?: { data?: { details?: string } };
}

/** One `hermes acp` of a world, driven with none of Petasos's code. It allows whatever it is asked. */
export class AcpClient {
  readonly updates: Update[] = [];
  sessionId = '';
  readonly #child;
  readonly #exited;
  readonly #cwd: string;
  readonly #pending = new Map<number, (answer: Answer) => void>();
  #nextId = 0;

  constructor(world: World) {
    this.#cwd = world.project;
    this.#child = spawn(join(world.bin, 'hermes'), ['-p', 'default', 'acp'], {
      cwd: world.project,
      env: { HOME: world.home, HERMES_HOME: world.hermesHome, PATH: '/usr/bin:/bin' },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.#exited = once(this.#child, 'exit');
    createInterface({ input: this.#child.stdout }).on('line', (line) => {
      // Hermes also prints advice for people on standard output.
      if (!line.startsWith('{')) return;
      const { id, method, params, ...answer } = JSON.parse(line);
      if (method === 'session/update') this.updates.push(params.update);
      else if (method) this.#send({ id, result: { outcome: { outcome: 'selected', optionId: 'allow_once' } } });
      else this.#pending.get(id)?.(answer);
    });
  }

  /** Loads that session, or makes a new one. */
  async open(sessionId?: string) {
    await this.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const params = { sessionId, cwd: this.#cwd, mcpServers: [] };
    const { result } = await this.request(sessionId ? 'session/load' : 'session/new', params);
    this.sessionId = sessionId ?? result!.sessionId!;
  }

  request(method: string, params: object) {
    const id = this.#nextId++;
    this.#send({ id, method, params });
    return new Promise<Answer>((resolve) => this.#pending.set(id, resolve));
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

  async kill() {
    this.#child.kill('SIGKILL');
    await this.#exited;
  }

  #send(message: object) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
