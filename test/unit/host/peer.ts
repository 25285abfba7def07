import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Host, HostProcess, ProcessRelay } from '#main/host/host';
import { signal } from './rig';

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: string;
}

export interface Turn {
  /** The sizes of the lines that come before and after the pause. */
  before?: number[];
  after?: number[];
  /** A named pipe. With one, the pause lasts until it is opened, and no permission is asked. */
  gate?: string;
  padding?: string;
}

export interface Peer {
  process: HostProcess;
  relay: ProcessRelay | undefined;
  pid: number;
  prompt(id: number, turn: Turn): void;
  allow(id: number): void;
  next(): Promise<Message>;
}

/** Starts peer.py as a lasting program. */
export async function startPeer(host: Host): Promise<Peer> {
  const process = await host.spawn({ argv: ['python3', join(import.meta.dirname, 'peer.py')], lasting: true }, signal);
  const lines = createInterface(process.stdout)[Symbol.asyncIterator]();
  const send = (message: Message): void => void process.stdin.write(`${JSON.stringify(message)}\n`);
  async function next(): Promise<Message> {
    const { value, done } = await lines.next();
    if (done) throw new Error('The peer ended.');
    return JSON.parse(value);
  }
  return {
    process,
    relay: process.relay,
    pid: Number((await next()).params),
    prompt(id, turn) {
      send({ id, method: 'prompt', params: turn });
      process.relay?.awaitAnswer(id);
    },
    allow: (id) => send({ id, result: 'allow' }),
    next,
  };
}
