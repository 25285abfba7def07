import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Cron } from './cron.ts';
import { extend } from './extension/index.ts';
import { habitsOf } from './habits.ts';
import { Peer } from './peer.ts';
import { StandIn } from './stand-in.ts';
import { StateDb } from './state-db.ts';

/** The few commands of `hermes` that Petasos runs. Like the real one, it exits 0 when they fail. */
export async function runCli(argv: string[], home: string, release?: string, isExtended = false): Promise<void> {
  const [command, ...args] = argv[0] === '-p' ? argv.slice(2) : argv;
  const [action, id = '', ...rest] = args;
  const db = new StateDb(home, habitsOf(release));
  if (command === 'acp') {
    const peer = new Peer();
    const standIn = new StandIn(peer, db, release);
    const agent = isExtended ? extend(standIn, peer, db) : standIn;
    peer.serve((method, params) => agent.handle(method, params));
  } else if (command === 'chat') {
    await chat(db, action === '--resume' ? id : null);
  } else if (command === 'cron') {
    console.log(await new Cron(home, db).command(args));
  } else if (command === 'sessions' && action === 'rename') {
    console.log(rename(db, id, rest.at(-1) ?? ''));
  } else if (command === 'sessions' && action === 'delete') {
    console.log(db.remove(id) ? `Deleted session '${id}'.` : `Session '${id}' not found.`);
  } else {
    console.log('This is a scripted stand-in for Hermes, and has no such command.');
  }
}

function rename(db: StateDb, id: string, title: string): string {
  try {
    return db.rename(id, title) ? `Session '${id}' renamed to: ${title}` : `Session '${id}' not found.`;
  } catch {
    return `Error: Title '${title}' is already in use by another session`;
  }
}

async function chat(db: StateDb, resumed: string | null): Promise<void> {
  const id = resumed ?? randomUUID();
  if (!resumed) db.create(id, process.cwd(), 'cli');
  console.log('A scripted stand-in for `hermes chat`. /exit leaves.');
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: '❯ ' });
  lines.prompt();
  for await (const line of lines) {
    if (line === '/exit') break;
    db.append(id, { role: 'user', content: line });
    db.append(id, { role: 'assistant', content: `You said: ${line}` });
    console.log(`You said: ${line}`);
    lines.prompt();
  }
  lines.close();
}
