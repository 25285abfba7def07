import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Permission, PermissionOption } from './editor.ts';
import { Folder } from './folder.ts';
import type { Habits } from './habits.ts';
import { SCRIPT_OUTPUT } from './job.ts';
import { Project } from './project.ts';
import { HALF_STEP_MS, type ScriptedCall } from './scripts.ts';
import type { StoredMessage } from './state-db.ts';

export interface ToolSession {
  habits: Habits;
  folder(): string;
  update(update: object): void;
  /** Resolves with whether the user allowed it, or with null if no answer came in time. */
  ask(toolCall: Permission['toolCall'], options: PermissionOption[]): Promise<boolean | null>;
  /** Starts a subagent for each goal, and does not wait for them. */
  delegate(goals: string[], delegationId: string): void;
  /** Whether a delegation's card has its arguments, which only the extension adds. */
  sendsGoals: boolean;
  /** Acts out a tool that only a gateway has, or gives null for any other. */
  actOutOwn(call: ScriptedCall, toolCallId: string, stop: AbortSignal): Promise<object> | null;
  asksForEdits: boolean;
  signal: AbortSignal;
}

/** Each turn starts from the same files, so that a script can be run again. */
const projects = new WeakMap<ToolSession, Project>();

const tasks = z.array(z.object({ goal: z.string() }));

/** Hermes sends only the start of a long output. The whole is in the stored result. */
export const cutForWire = (output: string): string =>
  output.length > 500 ? `${output.slice(0, 400)}\n... (${output.length} chars total, truncated)` : output;

export const textContent = (text: string): object[] => [{ type: 'content', content: { type: 'text', text } }];

/** What a later release puts on a card: the tool's own name, then a preview of its arguments. */
function laterCard({ name, args }: ScriptedCall): object {
  const count = [args.todos ?? args.tasks].flat().length;
  const preview = [args.command, args.pattern, args.path, args.code, args.action].find(
    (value) => typeof value === 'string',
  );
  return {
    title: `${name}: ${preview?.slice(0, 80) ?? `${count} tasks`}`,
    locations: args.path ? [{ path: args.path }] : [],
    rawInput: name === 'todo_list' ? args : undefined,
  };
}

const KINDS = new Map([
  ['read_file', 'read'],
  ['search_files', 'search'],
  ['patch', 'edit'],
  ['write_file', 'edit'],
  ['terminal', 'execute'],
  ['execute_code', 'execute'],
  ['delegate_task', 'execute'],
]);

const storedCalls = z.array(
  z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }),
);

/** The cards of a stored message, as a later release replays them: under the provider's ids. */
export function replayedCards({ tool_calls, tool_call_id }: StoredMessage): object[] {
  if (tool_call_id) return [{ sessionUpdate: 'tool_call_update', toolCallId: tool_call_id, status: 'completed' }];
  return storedCalls.parse(JSON.parse(tool_calls ?? '[]')).map(({ id, function: { name, arguments: args } }) => ({
    sessionUpdate: 'tool_call',
    toolCallId: id,
    kind: KINDS.get(name) ?? 'other',
    ...laterCard({ name, args: z.record(z.string(), z.unknown()).parse(JSON.parse(args)) }),
  }));
}

/** Acts out a tool as Hermes reports it, and gives the result to store. Nothing is run. */
export async function actOut(call: ScriptedCall, storedId: string, session: ToolSession): Promise<object> {
  const { name, args } = call;
  const { isLater, isGateway } = session.habits;
  const toolCallId = isGateway ? storedId : `tc-${randomUUID().slice(-12)}`;
  const own = session.actOutOwn(call, toolCallId, session.signal);
  if (own) return own;
  const start = (kind: string, title: string, content?: object[], more?: object): void =>
    session.update({
      sessionUpdate: 'tool_call',
      toolCallId,
      kind,
      title,
      content,
      ...(isLater && laterCard(call)),
      ...more,
    });
  const close = (status: string, text: string): void =>
    session.update({ sessionUpdate: 'tool_call_update', toolCallId, status, content: textContent(text) });
  const path = String(args.path);
  const project = projects.get(session) ?? new Project(new Folder(session.folder()));
  projects.set(session, project);

  // Up to 0.20, reads, searches, edits, memory and stopped commands get no closing update.
  switch (name) {
    case 'read_file': {
      const result = project.read(path);
      start('read', `read: ${path}`);
      if (isLater && result.error) close('failed', `Read failed: ${result.error}`);
      else if (isLater)
        close('completed', `Read ${path} — ${result.total_lines} total lines\n\n\`\`\`\n${result.content}\n\`\`\``);
      return result;
    }
    case 'search_files': {
      const pattern = String(args.pattern);
      const listed = project
        .matches(pattern)
        .map((match) => `- ${match.path}:${match.line}\n  ${match.content.trim()}`);
      const found = `Found ${listed.length} ${listed.length === 1 ? 'match' : 'matches'}; showing ${listed.length}.`;
      start('search', `search: ${pattern}`);
      if (isLater) close('completed', ['Search results', found, '', ...listed].join('\n'));
      return project.search(pattern);
    }
    case 'execute_code': {
      const code = String(args.code).trim();
      start('execute', `python: ${code.split('\n', 1).join('')}`, textContent(`\`\`\`python\n${code}\n\`\`\``));
      close('completed', `Exit code: 0\n\nOutput:\n${SCRIPT_OUTPUT}`);
      return { status: 'success', output: SCRIPT_OUTPUT, exit_code: 0 };
    }
    case 'memory':
      start('other', 'memory add: memory', textContent(`Memory add (memory)\nPreview: ${String(args.content)}`));
      if (isLater) close('completed', '✅ Memory add saved (memory)\nEntry added.');
      return { success: true, target: 'memory', entry_count: 1, message: 'Entry added.' };
    case 'todo':
    case 'todo_list':
      start('other', `todo (${[args.todos].flat().length} items)`);
      close('completed', isLater ? 'todo_list result\n- **todos:** 2 items' : '**Todo list**');
      session.update({
        sessionUpdate: 'plan',
        entries: [args.todos].flat().map((todo) => Object.assign({ priority: 'medium' }, todo)),
      });
      return { todos: args.todos };
    case 'delegate_task': {
      const goals = tasks.parse(args.tasks ?? [args]).map(({ goal }) => goal);
      const list = goals.map((goal, index) => `${index + 1}. ${goal}`).join('\n');
      start(
        'execute',
        `delegate batch (${goals.length} tasks)`,
        textContent(`Delegating ${goals.length} tasks\n\n${list}`),
        session.sendsGoals ? { rawInput: args } : {},
      );
      const result = {
        status: 'dispatched',
        mode: 'background',
        count: goals.length,
        delegation_id: `deleg_${toolCallId.slice(-8)}`,
        goals,
      };
      session.delegate(goals, result.delegation_id);
      close('completed', JSON.stringify(result));
      return result;
    }
    case 'patch':
    case 'write_file': {
      start('edit', name === 'patch' ? `patch (replace): ${path}` : `write: ${path}`);
      const oldText = name === 'patch' ? project.textToPatch(path) : project.text(path);
      const edit = (text: string): string => text.replace(String(args.old_string), String(args.new_string));
      const newText = name === 'patch' ? edit(oldText ?? '') : String(args.content);
      const content = [{ type: 'diff', path, oldText, newText }];
      const asked = {
        kind: 'edit',
        title: `Approve edit: ${path}`,
        content,
        rawInput: { tool: name, arguments: args },
      };
      const allowed =
        !session.asksForEdits ||
        (await session.ask(asked, [
          ['allow_once', 'allow_once', 'Allow edit'],
          ['deny', 'reject_once', 'Deny'],
        ]));
      const error = 'Edit approval denied by ACP client; file was not modified.';
      if (isLater && allowed) close('completed', `✅ ${name} completed for \`${path}\``);
      else if (isLater) close('failed', `${name} failed for ${path}: ${error}`);
      if (!allowed) return { error };
      return name === 'patch' ? project.patch(path, edit) : project.write(path, newText);
    }
    default: {
      const command = String(args.command);
      start('execute', `terminal: ${command.slice(0, 80)}`, textContent(`$ ${command}`));
      const result: CommandResult = project.run(command) ?? (await runCommand(command, session));
      const { error, output, exit_code: code } = result;
      const worded = `terminal result\n${output && `- **output:** ${cutForWire(output)}\n`}- **exit_code:** ${code}`;
      if (isLater || !session.signal.aborted)
        close(code === 0 ? 'completed' : 'failed', error ? `terminal failed: ${error}` : worded);
      return result;
    }
  }
}

interface CommandResult {
  output: string;
  exit_code: number;
  error?: string;
}

async function runCommand(command: string, session: ToolSession): Promise<CommandResult> {
  if (command.startsWith('rm ')) {
    const description = 'recursive delete';
    const asked = { kind: 'execute', title: `${description}: ${command}`, rawInput: { command, description } };
    const allowed = await session.ask(asked, [
      ['allow_once', 'allow_once', 'Allow once'],
      ['allow_session', 'allow_always', 'Allow for session'],
      ['allow_always', 'allow_always', 'Allow always'],
      ['deny', 'reject_once', 'Deny'],
      ['deny_always', 'reject_always', 'Deny always'],
    ]);
    if (allowed === null && session.habits.isLater)
      return { output: '', exit_code: -1, error: 'BLOCKED: Command timed out without user response.' };
    return allowed
      ? { output: '', exit_code: 0 }
      : { output: '', exit_code: -1, error: 'BLOCKED: User denied this command.' };
  }
  if (command.startsWith('ls '))
    return { output: "ls: cannot access '/no-such-folder': No such file or directory", exit_code: 2 };
  const [, format, count] = /^seq -f '(.+)' (\d+)$/.exec(command) ?? [];
  if (format) {
    const lines = Array.from({ length: Number(count) }, (_, index) => format.replace('%g', String(index + 1)));
    return sleep(HALF_STEP_MS, { output: lines.join('\n'), exit_code: 0 });
  }
  const seconds = /^sleep (\d+)/.exec(command)?.[1];
  if (!seconds) return { output: '\u001b[32mok\u001b[0m', exit_code: 0 };
  return sleep(Number(seconds) * 1000, { output: 'waited', exit_code: 0 }, { signal: session.signal }).catch(() => ({
    output: '[Command interrupted]',
    exit_code: 130,
  }));
}
