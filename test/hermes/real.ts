import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pieces, PROVIDER_ERRORS, scriptFor, type ScriptedReply } from '../../src/main/demo/scripts.ts';
import { test as base } from '../support/app.ts';
import type { World } from '../support/world.ts';

interface Request {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] | null }[];
}

/** For tools that the demo's stand-in does not act out. */
const REAL_ONLY: Record<string, ScriptedReply[]> = {
  '#delegaterisky': [
    { calls: [{ name: 'delegate_task', args: { goal: 'Clear the build folder #risky' } }] },
    { text: 'A subagent has it.' },
  ],
};

/** Hermes joins a prompt that got no reply to the next, so only the last paragraph counts. */
function replyTo({ messages, tools }: Request): ScriptedReply {
  if (!tools?.length) return { text: 'A side answer' };
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const { content } = messages[asked]!;
  const text = Array.isArray(content) ? content.map((part) => part.text ?? '').join(' ') : (content ?? '');
  const prompt = text.trim().split('\n\n').at(-1)!;
  const script = REAL_ONLY[prompt] ?? scriptFor(prompt);
  return script[messages.slice(asked).filter(({ role }) => role === 'assistant').length] ?? script.at(-1)!;
}

/** An OpenAI-compatible model on loopback that answers from the demo's scripts. */
export async function startModel() {
  const requests: Request[] = [];
  const listed = ['scripted', 'scripted-large'];
  const keys = new Set<string>();
  const server = createServer(async (incoming, response) => {
    if (incoming.headers.authorization) keys.add(incoming.headers.authorization.replace('Bearer ', ''));
    const sendJson = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (incoming.url?.endsWith('/v1/models'))
      return sendJson(200, { data: listed.map((id) => ({ id, context_length: 128_000 })) });
    if (!incoming.url?.endsWith('/chat/completions')) return sendJson(404, {});
    const request = (await json(incoming)) as Request;
    if (request.tools?.length) requests.push(request);
    const { reasoning, text, calls, pauseMs, httpStatus } = replyTo(request);
    if (httpStatus) return sendJson(httpStatus, { error: { message: PROVIDER_ERRORS[httpStatus] } });

    const tool_calls = calls?.map(({ name, args }, index) => ({
      index,
      id: `call_${crypto.randomUUID()}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    const ending = { index: 0, finish_reason: calls ? 'tool_calls' : 'stop' };
    const about = { id: 'reply', created: 0, model: request.model };
    const usage = { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 };
    if (!request.stream)
      return sendJson(200, {
        ...about,
        usage,
        choices: [{ ...ending, message: { role: 'assistant', content: text, tool_calls } }],
      });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const emit = (body: object) => response.write(`data: ${JSON.stringify({ ...about, ...body })}\n\n`);
    for (const delta of [
      ...pieces(reasoning).map((piece) => ({ reasoning_content: piece })),
      ...pieces(text).map((piece) => ({ content: piece })),
    ]) {
      if (response.destroyed) return undefined;
      emit({ choices: [{ index: 0, delta }] });
      if (pauseMs) await sleep(pauseMs);
    }
    emit({ choices: [{ ...ending, delta: { tool_calls } }] });
    emit({ choices: [], usage });
    return response.end('data: [DONE]\n\n');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    listed,
    /** The keys of all requests, also those that only ask what the server is. */
    keys,
    /** All that the model was last shown. */
    lastSeen: () => JSON.stringify(requests.at(-1)?.messages.slice(1)),
    stop: () => server.close().closeAllConnections(),
  };
}

/** Puts the real Hermes on the world's PATH, pointed at the model, with all that would reach the network turned off. */
export function useRealHermes(world: World, modelUrl: string) {
  world.program('bin/hermes', `[ "$3" = acp ] && echo $$ >> "$HOME/agents"\nexec '${process.env.HERMES_BIN}' "$@"`);
  // No setting stops Hermes from fetching public model lists. As a proxy, the model refuses them on loopback.
  world.write('.hermes/.env', `HTTPS_PROXY=${new URL(modelUrl).origin}\nNO_PROXY=127.0.0.1\n`);
  world.write(
    '.hermes/config.yaml',
    `model: {default: scripted, provider: custom, base_url: '${modelUrl}', api_key: none, context_length: 128000}
approvals: {mode: manual}
security: {tirith_enabled: false, allow_lazy_installs: false}
model_catalog: {enabled: false}
`,
  );
}

/** The version of the Hermes under test. */
export function releaseIn({ home }: World) {
  return execFileSync(process.env.HERMES_BIN!, ['acp', '--version'], { env: { HOME: home }, encoding: 'utf8' }).trim();
}

export const test = base.extend<{ model: Awaited<ReturnType<typeof startModel>>; overSsh: boolean }>({
  overSsh: [false, { option: true }],
  launch: async ({ launch, overSsh, serve, world }, use) => {
    if (!overSsh) return use(launch);
    const { flags, again } = await serve({}, world);
    return use((options) => launch(options?.again ? again : { ...flags, again: false }));
  },
  model: [
    async ({ world }, use) => {
      const model = await startModel();
      useRealHermes(world, model.url);
      await use(model);
      model.stop();
    },
    { auto: true },
  ],
});
