import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { Agent } from '#main/hermes/acp/agent';
import type { Exit } from '#main/host/host';
import type { PermissionRequest, SessionFacts } from '#shared/chat';
import { type Failure, toFailure } from '#shared/failure';
import type { Turn } from '#shared/transcript/model';
import { reduceTurn, type TurnEvent } from '#shared/transcript/reducer';
import { type Entry, FIXTURES, type Frame, readRecording } from './recorded-lines.ts';

export { FIXTURES, readRecording };

export interface Replayed {
  turns: Turn[];
  requests: PermissionRequest[];
  /** Of opening a session, in order. */
  failures: Failure[];
  jams: number;
  facts: Partial<SessionFacts>;
}

/** Plays one recorded process to the real adapter, and has the adapter make the recorded client's requests. */
class Player {
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();
  readonly agent: Agent;
  readonly #exit = Promise.withResolvers<Exit>();
  readonly #ids = new Map<unknown, unknown>();
  #recordedId: unknown;
  #work: Promise<unknown> = Promise.resolve();
  #awaited: unknown = null;
  #sessionId: string | undefined;
  #open: Turn | null = null;

  constructor(private readonly out: Replayed) {
    const stdin = new PassThrough();
    createInterface({ input: stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'ping') this.#write({ id, error: { code: -32601, message: 'Method not found' } });
      else if (method && id !== undefined) this.#ids.set(this.#recordedId, id);
    });
    this.agent = new Agent(
      { stdin, stdout: this.stdout, stderr: this.stderr, exited: this.#exit.promise, end: async () => undefined },
      () => undefined,
    );
    this.agent.events.add((event) => {
      if (event.type === 'turn') this.#apply(event.event);
      if (event.type === 'permission') out.requests.push(event.request);
      if (event.type === 'facts') Object.assign(out.facts, event.facts);
    });
  }

  async play({ client, agent, stderr, stdoutNoise }: Entry) {
    if (stderr !== undefined) this.stderr.write(`${stderr}\n`);
    if (stdoutNoise !== undefined) this.stdout.write(`${stdoutNoise}\n`);
    if (agent?.method) this.#write(agent);
    else if (agent && this.#ids.has(agent.id)) this.#write({ ...agent, id: this.#ids.get(agent.id) });
    if (agent && !agent.method && agent.id === this.#awaited) this.#awaited = null;
    if (client) await this.#send(client);
    await tick();
  }

  async finish() {
    if (this.#awaited === null) await this.#work;
    this.stdout.end();
    this.stderr.end();
    this.#exit.resolve({ code: 0, signal: null });
    await this.#work;
  }

  async #send({ id, method, params, result }: Frame) {
    const { agent, out } = this;
    if (this.#awaited === null) await this.#work;
    if (!method) {
      const request = out.requests.at(-1)!;
      const option = request.options.find((offered) => offered.id === result?.outcome.optionId);
      this.#apply({
        type: 'tool-answered',
        id: request.callId,
        verdict: option ? (option.allows ? 'allowed' : 'denied') : 'stopped',
      });
      return agent.requests.answer(request.id, option?.id ?? null);
    }
    if (method === 'session/cancel') return agent.turns.cancel();
    this.#recordedId = id;
    const text = params?.prompt?.[0]?.text ?? '';
    // Petasos sends no prompt during a turn but a steer, and none to a session that it did not open.
    if (this.#awaited !== null) {
      if (text.startsWith('/steer ') && agent.turns.steer(text.slice(7)))
        this.#apply({ type: 'guidance', text: text.slice(7) });
      return;
    }
    const open = (opening: Promise<unknown>) => opening.then(undefined, (error) => out.failures.push(toFailure(error)));
    const work = {
      initialize: () => agent.initialize('test'),
      'session/new': () =>
        this.#sessionId ? null : open(agent.newSession(params!.cwd).then((made) => (this.#sessionId = made))),
      'session/load': () =>
        open(
          agent
            .loadSession(params!.sessionId, params!.cwd, () => undefined)
            .then(() => (this.#sessionId = params!.sessionId)),
        ),
      'session/prompt': () => (params!.sessionId === this.#sessionId ? this.#prompt(text) : null),
      'session/set_model': () => agent.setModel(params!.modelId),
    }[method === 'session/resume' ? 'session/load' : method]?.();
    if (!work) return;
    this.#work = work;
    this.#awaited = id;
  }

  async #prompt(text: string) {
    this.#open = { id: text, prompt: { text }, parts: [], outcome: { type: 'running' }, startedAt: 0 };
    const verdict = await this.agent.turns.prompt({ text }).catch(() => null);
    this.#apply({ type: 'ended', ...(verdict?.end ?? { outcome: { type: 'cut' } }) });
    if (verdict?.needsRestart) this.out.jams++;
    this.out.turns.push(this.#open);
    this.#open = null;
  }

  #apply(event: TurnEvent) {
    if (this.#open) this.#open = reduceTurn(this.#open, event, 0);
    else
      this.out.turns.push(
        reduceTurn({ id: 'stray', prompt: null, parts: [], outcome: { type: 'done' }, startedAt: 0 }, event, 0),
      );
  }

  #write(frame: object) {
    this.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`);
  }
}

export async function replay(name: string): Promise<Replayed> {
  const out: Replayed = { turns: [], requests: [], failures: [], jams: 0, facts: {} };
  let player: Player | null = null;
  for (const entry of readRecording(name)) {
    if (entry.event === 'spawn') {
      await player?.finish();
      player = new Player(out);
    }
    await player?.play(entry);
  }
  await player?.finish();
  return out;
}
