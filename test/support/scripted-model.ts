import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXTENSION_SCRIPTS } from '../../src/main/demo/extension/index.ts';
import { PRICES } from '../../src/main/demo/extension/steps.ts';
import { isBackgroundReport, isSystemNote, withoutStoppedPrompts } from '../../src/main/demo/notes.ts';
import {
  pieces,
  PROVIDER_ERRORS,
  scriptFor,
  type ScriptedReply,
  type Scripts,
  SIDE_ANSWER,
} from '../../src/main/demo/scripts.ts';
import type { ModelLog, SeenMessage } from './model-log.ts';

interface Request extends Record<string, unknown> {
  model: string;
  stream?: boolean;
  tools?: { function: { name: string } }[];
  messages: { role: string; content: string | { text?: string }[] | null }[];
}

function conversationOf({ messages }: Request): SeenMessage[] {
  return messages.slice(1).map(({ role, content }) => ({
    role,
    content: Array.isArray(content) ? content.map((part) => part.text ?? '[screenshot]').join('\n') : (content ?? ''),
  }));
}

/** Hermes joins a prompt that got no reply to the next, so only the last paragraph counts. */
function replyTo(request: Request, own: Scripts): ScriptedReply {
  if (!request.tools?.length) return { text: SIDE_ANSWER };
  const messages = conversationOf(request);
  const asked = messages.findLastIndex(({ role, content }) => role === 'user' && !isSystemNote(content));
  const content = messages[asked]!.content.trim();
  const prompt = isBackgroundReport(content) ? content : withoutStoppedPrompts(content).split('\n\n').at(-1)!;
  const script = scriptFor(prompt, { ...EXTENSION_SCRIPTS, ...own });
  return script[messages.slice(asked).filter(({ role }) => role === 'assistant').length] ?? script.at(-1)!;
}

/** An OpenAI-compatible model on loopback that answers from the demo's scripts. Pass `world.model` as its log. */
export async function startModel(log?: ModelLog) {
  const requests: Request[] = [];
  const listed = ['scripted', 'scripted-large'];
  const keys = new Set<string>();
  const scripts: Scripts = {};
  const server = createServer(async (incoming, response) => {
    if (incoming.headers.authorization) keys.add(incoming.headers.authorization.replace('Bearer ', ''));
    const sendJson = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    // Hermes takes a server that answers this for LM Studio, and then reads no prices.
    if (incoming.url === '/api/v1/models') return sendJson(404, {});
    if (incoming.url?.endsWith('/v1/models'))
      return sendJson(200, { data: listed.map((id) => ({ id, context_length: 128_000, pricing: PRICES[id] })) });
    if (!incoming.url?.endsWith('/chat/completions')) return sendJson(404, {});
    const request = (await json(incoming)) as Request;
    if (request.tools?.length) {
      requests.push(request);
      log?.record(request.model, conversationOf(request));
    }
    const { reasoning, text, calls, pauseMs, silenceMs, breaksOff, httpStatus } = replyTo(request, scripts);
    if (httpStatus) return sendJson(httpStatus, { error: { message: PROVIDER_ERRORS[httpStatus] } });
    if (silenceMs) await sleep(silenceMs, null, { ref: false });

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
    if (breaksOff) return response.socket?.end();
    emit({ choices: [{ ...ending, delta: { tool_calls } }] });
    emit({ choices: [], usage });
    return response.end('data: [DONE]\n\n');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    listed,
    /** A test may add its own, by the `#word` that picks them. */
    scripts,
    /** The keys of all requests, also those that only ask what the server is. */
    keys,
    /** All that the model was last shown. */
    lastSeen: () => JSON.stringify(requests.at(-1)?.messages.slice(1)),
    stop: () => server.close().closeAllConnections(),
  };
}
