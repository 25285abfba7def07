// A small agent on the ACP SDK's own agent side. It has `configOptions` and no `models` or `modes`, and asks questions.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  agent,
  type AgentContext,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk';

export type Step =
  /** Sends a request, and goes on without its answer. The turn ends once all are answered. */
  | { request: string; params: object }
  | { notify: string; params: object }
  /** Waits for `world.release`. */
  | { until: string }
  /** Changes options as another client of the session would. */
  | { set: Record<string, string> }
  /** Ends the turn, whatever is unanswered. */
  | 'end';

const home = process.env.HERMES_HOME ?? '';

const listed = (...values: string[]) => values.map((value) => ({ value, name: value }));

const SELECTS = [
  { id: 'model', name: 'Model', category: 'model', options: listed('acme:big-coder', 'acme:small-coder') },
  { id: 'approval', name: 'Approval', category: 'mode', options: listed('Ask before edits', 'Accept edits') },
  { id: 'reasoning_effort', name: 'Reasoning effort', category: 'thought_level', options: listed('high', 'low') },
  { id: 'service_tier', name: 'Service tier', options: listed('normal', 'fast') },
  {
    id: 'region',
    name: 'Region',
    options: [
      { group: 'eu', name: 'Europe', options: listed('Frankfurt', 'Stockholm') },
      { group: 'as', name: 'Asia', options: [{ value: 'nrt', name: 'Tokyo' }] },
    ],
  },
];

const chosen: Record<string, string> = {
  model: 'acme:big-coder',
  approval: 'Ask before edits',
  reasoning_effort: 'high',
  service_tier: 'normal',
  region: 'Frankfurt',
};

const configOptions = () =>
  SELECTS.map((select): SessionConfigOption => ({ ...select, type: 'select', currentValue: chosen[select.id]! }));

/** For `world.received`. */
function record(method: string, params: unknown) {
  appendFileSync(join(home, 'received.jsonl'), `${JSON.stringify({ method, params })}\n`);
}

async function play(steps: Step[], sessionId: string, client: AgentContext) {
  const answers: Promise<void>[] = [];
  for (const step of steps) {
    if (step === 'end') return;
    if ('request' in step) {
      const answer = client.request(step.request, { sessionId, ...step.params });
      answers.push(answer.then((result) => record('answer', result)));
    } else if ('notify' in step) await client.notify(step.notify, { sessionId, ...step.params });
    else if ('until' in step) while (!existsSync(join(home, `release-${step.until}`))) await sleep(20);
    else {
      Object.assign(chosen, step.set);
      const update = { sessionUpdate: 'config_option_update', configOptions: configOptions() } as const;
      await client.notify('session/update', { sessionId, update });
    }
  }
  await Promise.all(answers);
}

let turn: PromiseWithResolvers<'cancelled'> | null = null;

agent({ name: 'sdk-agent' })
  .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION, agentCapabilities: {} }))
  .onRequest('session/new', () => ({ sessionId: randomUUID(), configOptions: configOptions() }))
  .onRequest('session/set_config_option', ({ params }) => {
    if (turn) throw RequestError.internalError({ details: 'changes apply when the session is idle' });
    chosen[params.configId] = String(params.value);
    record('set', { [params.configId]: params.value });
    return { configOptions: configOptions() };
  })
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    const steps: Step[] = JSON.parse(readFileSync(join(home, 'steps.json'), 'utf8'));
    turn = Promise.withResolvers();
    const played = play(steps, sessionId, client).then(() => 'end_turn' as const);
    const stopReason = await Promise.race([played, turn.promise]);
    turn = null;
    const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'That is all.' } } as const;
    await client.notify('session/update', { sessionId, update });
    return { stopReason };
  })
  .onNotification('session/cancel', ({ params }) => {
    record('session/cancel', params);
    turn?.resolve('cancelled');
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));
