import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

/** It looks like no provider's, so that nothing masks it by its shape. */
export const newKey = () => `k.${randomUUID()}`;

/** The command lines that name this home, as those of its Hermes do, or that run a side script. */
function commandLinesIn(home: string) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return line.includes(home) || line.includes('side_script') ? [line] : [];
    } catch {
      return [];
    }
  });
}

/** Stands in front of a scripted model and wants a key. As some providers do, it repeats a wrong one in its refusal. */
export async function startKeyedModel(modelUrl: string, home: string) {
  const keyed = {
    url: '',
    key: newKey(),
    /** Every key that it was sent. */
    keys: new Set<string>(),
    /** Those of the test's processes, as they were during each request. */
    commandLines: new Set<string>(),
    /** What it let through to the model. */
    passed: '',
    stop: () => server.close().closeAllConnections(),
  };
  const server = createServer((incoming, response) => {
    const given = incoming.headers.authorization?.replace('Bearer ', '') ?? '';
    if (given) keyed.keys.add(given);
    for (const line of commandLinesIn(home)) keyed.commandLines.add(line);
    const refuse = (status: number, message: string) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
    if (!incoming.url?.startsWith('/v1/')) return refuse(404, 'No such page');
    if (given !== keyed.key) return refuse(401, `Who is ${given}?`);
    const { method, headers } = incoming.on('data', (bytes) => (keyed.passed += bytes));
    const passed = request(new URL(incoming.url, modelUrl), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    return incoming.pipe(passed.on('error', () => response.destroy()));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  keyed.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return keyed;
}
