import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { delegate, type ScriptedReply } from '../scripts.ts';
import { runSubagent, type Task } from '../subagent.ts';
import { textContent, type ToolSession } from '../tools.ts';
import type { Act, Stage } from './stage.ts';

const SERVER = 'n=0; while true; do n=$((n+1)); echo "served request $n"; sleep 1; done';

const named = z.object({ id: z.string() });
const allowed = z.object({ outcome: z.object({ optionId: z.string().startsWith('allow') }) });

/** Stops what runs in the background, by its id. */
type Stops = Map<string, AbortController>;

/** What each running subagent is to be told with its next result, by its id. */
type Guidance = Map<string, string[]>;

const inBackground = (command: string, reportsExit: boolean): ScriptedReply[] => [
  { calls: [{ name: 'terminal', args: { command, background: true, notify_on_complete: reportsExit } }] },
  { text: 'It runs in the background.' },
];

/** A request is taken back when its subagent is ended. The extension cancels it, and the stand-in closes its card. */
function askAs(id: string, goal: string, { peer, session }: Stage, stop: AbortSignal): ToolSession['ask'] {
  return async (toolCall, options) => {
    const toolCallId = `perm-check-${randomUUID()}`;
    const answer = peer.request('session/request_permission', {
      sessionId: session.conversation.id,
      toolCall: { toolCallId, ...toolCall },
      options: options.map(([optionId, kind, name]) => ({ optionId, kind, name })),
      _meta: { petasos: { subagent: goal, subagentId: id } },
    });
    const ended = new Promise((resolve) => stop.addEventListener('abort', resolve));
    const outcome = await Promise.race([answer, ended]);
    if (stop.aborted) session.update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'failed' });
    return allowed.safeParse(outcome).success;
  };
}

async function followSubagent(stage: Stage, stops: Stops, guidance: Guidance, task: Task): Promise<string> {
  const { goal } = task;
  const [id, stop] = [randomUUID(), new AbortController()];
  const signal = AbortSignal.any([task.signal, stop.signal]);
  const tell = (state: string, news = {}): void => stage.tell('subagent', { id, goal, state, ...news });
  stops.set(id, stop);
  const steers: string[] = [];
  guidance.set(id, steers);
  tell('running');
  const result = await runSubagent({ ...task, signal }, stage.db, {
    id,
    asksForEdits: task.parent.asksForEdits,
    ask: askAs(id, goal, stage, signal),
    steers,
    actOutOwn: ({ name, args }) => {
      tell('running', { step: { tool: name, preview: args.command ?? args.pattern ?? args.path ?? '' } });
      return null;
    },
  });
  guidance.delete(id);
  tell(signal.aborted ? 'stopped' : 'done', { result });
  return result;
}

async function runProcess(command: string, print: (line: string) => void, signal: AbortSignal): Promise<void> {
  const wait = (seconds: number): Promise<void> => sleep(seconds * 1000, undefined, { signal, ref: false });
  if (command !== SERVER) return wait(Number(/\d+/.exec(command)?.[0])).then(() => print('finished'));
  for (let count = 1; ; count++) {
    print(`served request ${count}`);
    await wait(1);
  }
}

function actOutProcesses(stage: Stage, stops: Stops): void {
  const outputs = new Map<string, string>();
  stage.intercept('_petasos/process_output', async (params) => ({ output: outputs.get(named.parse(params).id) ?? '' }));
  const follow = async (id: string, command: string, reportsExit: boolean): Promise<void> => {
    const stop = new AbortController();
    const print = (line: string): void => void outputs.set(id, `${outputs.get(id) ?? ''}${line}\n`);
    stops.set(id, stop);
    stage.tell('process', { id, command, state: 'running', exitCode: null });
    await Promise.allSettled([runProcess(command, print, stop.signal)]);
    const [state, exitCode] = stop.signal.aborted ? ['stopped', -15] : ['done', 0];
    stage.tell('process', { id, command, state, exitCode });
    const text = `[IMPORTANT: Background process ${id} is over (exit code ${exitCode}).\n${command}\n${outputs.get(id) ?? ''}]`;
    if (reportsExit) stage.tell('report', { id: randomUUID(), text });
  };
  stage.actOutTool(({ args }, toolCallId) => {
    if (args.background !== true) return null;
    const [id, command] = [`proc_${randomUUID().slice(-12)}`, String(args.command)];
    const result = { output: 'Background process started', session_id: id, exit_code: 0 };
    const card = { toolCallId, kind: 'execute', title: `terminal: ${command}`, content: textContent(`$ ${command}`) };
    stage.session.update({ sessionUpdate: 'tool_call', ...card });
    void follow(id, command, args.notify_on_complete === true);
    const content = textContent(JSON.stringify(result));
    stage.session.update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', content });
    return Promise.resolve(result);
  });
}

/** Like 0.18, the stand-in stores no report: one that was not taken goes with its process. */
export const work: Act = {
  names: ['subagents', 'processes', 'reports'],
  scripts: {
    delegaterisky: () => [delegate({ goal: 'Clear the build folder #risky' }), { text: 'A subagent has it.' }],
    delegateedit: () => [delegate({ goal: 'Correct the notes #edit' }), { text: 'A subagent has it.' }],
    background: (seconds = 3) => inBackground(`sleep ${seconds}; echo finished`, true),
    server: () => inBackground(SERVER, false),
  },
  install(stage) {
    const stops: Stops = new Map();
    const guidance: Guidance = new Map();
    actOutProcesses(stage, stops);
    stage.intercept('_petasos/steer_subagent', async (params) => {
      const { id, text } = named.extend({ text: z.string() }).parse(params);
      guidance.get(id)?.push(text);
      return { isTaken: guidance.has(id) };
    });
    stage.intercept('_petasos/report_taken', async () => ({}));
    for (const kind of ['subagent', 'process']) {
      stage.intercept(`_petasos/end_${kind}`, async (params) => {
        stops.get(named.parse(params).id)?.abort();
        return {};
      });
    }
    stage.eachSession((session) => {
      session.sendsGoals = true;
      session.runSubagent = (task) => followSubagent(stage, stops, guidance, task);
      session.onDelegationDone = (id, results) =>
        stage.tell('report', { id, text: [`[ASYNC DELEGATION BATCH COMPLETE — ${id}]`, ...results].join('\n\n') });
    });
  },
};
