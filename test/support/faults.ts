// The faults that a test asks for in faults.json, as the stand-in's own processes read and play them.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from '../../src/main/demo/editor.ts';
import { scriptFor, type ScriptedReply, type Scripts } from '../../src/main/demo/scripts.ts';
import type { Session } from '../../src/main/demo/session.ts';
import type { StateDb } from '../../src/main/demo/state-db.ts';
import { ModelLog } from './model-log.ts';

/** `until` waits for the test to release that name, which keeps timing out of the tests. */
export type Step =
  | { say: string }
  | { update: object }
  | { ask: object }
  | { until: string }
  | { store: object }
  | { answer: object }
  | { exit: number };

export interface Faults {
  /** The release whose habits it has, in place of the world's. It counts from the next start of an agent. */
  version?: string;
  greeting?: object;
  /** Printed at the start. */
  stdout?: string;
  stderr?: string;
  exit?: number;
  /** By method: the name to wait for, the answer to give instead, or the reason to refuse with. */
  hold?: Record<string, string>;
  answers?: Record<string, object>;
  refuse?: Record<string, string>;
  replay?: 'before' | 'after' | 'none';
  noise?: boolean;
  /** The log has the whole conversation for each call of the model, which comes to 2 GB in `#many1000`. */
  noModelLog?: boolean;
  permissionMs?: number;
  /** How long a write waits for a locked state.db before it is given up. */
  lockWaitMs?: number;
  /** By prompt: what the model says, or exactly what goes over the wire. */
  replies?: Record<string, ScriptedReply[]>;
  turns?: Record<string, Step[]>;
  /** Until config.yaml names a provider it opens no session, or as a gateway fails each turn. */
  needsModel?: boolean;
  /** The gateway's daemon prints this to its log and exits. It counts from the next start of a daemon. */
  gatewayFails?: string;
}

export const home = process.env.HERMES_HOME!;

const readInHome = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');

export const readFaults = (): Faults => JSON.parse(readInHome('faults.json') || '{}');

export const record = (entry: object) =>
  appendFileSync(join(home, 'received.jsonl'), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);

export const lacksModel = ({ needsModel }: Faults) => needsModel && !readInHome('config.yaml').includes('provider');

export const byPrompt = <Value>(table: Record<string, Value> | undefined, text: string) =>
  Object.entries(table ?? {}).find(([start]) => text.startsWith(start))?.[1];

export async function until(name: string) {
  while (!existsSync(join(home, `release-${name}`))) await sleep(20);
}

export function applyLockWait(db: StateDb, { lockWaitMs }: Faults) {
  if (lockWaitMs !== undefined) db.sqlite.pragma(`busy_timeout = ${lockWaitMs}`);
}

/** Sets the session up for a turn on that prompt. */
export function prepareTurn(session: Session, faults: Faults, text: string, scripts?: Scripts) {
  session.permissionMs = faults.permissionMs;
  if (!faults.noModelLog) session.onModelCall = (model, messages) => new ModelLog(home).record(model, messages);
  session.script = (words) => byPrompt(faults.replies, text) ?? scriptFor(words, scripts);
}

/** What the steps do that differs between a gateway and an agent of its own. */
export interface Stage {
  ask(params: object): void;
  exit(code: number): void;
  /** Without it, the steps go on after a Stop. */
  stop?: AbortSignal;
}

/** The words of a command are Hermes's own, and those of any other prompt the model's. */
export function play(steps: Step[], prompt: string, session: Session, stage: Stage) {
  const { promise, resolve } = Promise.withResolvers<object>();
  session.conversation.beginTurn();
  session.endMessage();
  stage.stop?.addEventListener('abort', () => resolve({ stopReason: 'cancelled' }));
  void (async () => {
    for (const step of steps) {
      if (stage.stop?.aborted) return;
      if ('say' in step && prompt.startsWith('/')) session.update(chunk(step.say));
      else if ('say' in step) session.say(step.say);
      if ('update' in step) session.update(step.update);
      if ('ask' in step) stage.ask(step.ask);
      if ('until' in step) await until(step.until);
      if ('store' in step) {
        session.conversation.add({ role: 'assistant', content: '', ...step.store });
        session.conversation.flush();
      }
      if ('answer' in step) resolve(step.answer);
      if ('exit' in step) stage.exit(step.exit);
    }
    session.endMessage();
    resolve({
      stopReason: 'end_turn',
      usage: { inputTokens: 0, outputTokens: 0, totalTokens: (session.agent.tokens += 100) },
    });
  })();
  return promise;
}
