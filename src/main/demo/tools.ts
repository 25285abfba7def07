import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { ScriptedCall } from './scripts.ts';

export interface ToolSession {
  update(update: object): void;
  /** Resolves with whether the user allowed it. */
  ask(toolCall: object, options: [optionId: string, kind: string, name: string][]): Promise<boolean>;
  /** Starts a subagent, and does not wait for it. */
  delegate(goal: string): void;
  asksForEdits: boolean;
  signal: AbortSignal;
}

const NOTES = 'alpha\nbeta\ngamma\n';

const tasks = z.array(z.object({ goal: z.string() }));

/** Hermes sends only the start of a long output. The whole is in the stored result. */
const cutForWire = (output: string): string =>
  output.length > 500 ? `${output.slice(0, 400)}\n... (${output.length} chars total, truncated)` : output;

export const textContent = (text: string): object[] => [{ type: 'content', content: { type: 'text', text } }];

/** Acts out a tool as Hermes reports it, and gives the result to store. Nothing is read, written or run. */
export async function actOut({ name, args }: ScriptedCall, session: ToolSession): Promise<object> {
  const toolCallId = `tc-${randomUUID().slice(-12)}`;
  const start = (kind: string, title: string, content?: object[]): void =>
    session.update({ sessionUpdate: 'tool_call', toolCallId, kind, title, content });
  const close = (status: string, text: string): void =>
    session.update({ sessionUpdate: 'tool_call_update', toolCallId, status, content: textContent(text) });
  const path = String(args.path);

  // Reads, searches and edits get no closing update.
  switch (name) {
    case 'read_file':
      start('read', `read: ${path}`);
      return { content: NOTES };
    case 'search_files':
      start('search', `search: ${String(args.pattern)}`);
      return { total_count: 1 };
    case 'todo':
      start('other', 'todo (2 items)');
      close('completed', '**Todo list**');
      session.update({
        sessionUpdate: 'plan',
        entries: [args.todos].flat().map((todo) => Object.assign({ priority: 'medium' }, todo)),
      });
      return { todos: args.todos };
    case 'delegate_task': {
      const goals = tasks.parse(args.tasks).map(({ goal }) => goal);
      const list = goals.map((goal, index) => `${index + 1}. ${goal}`).join('\n');
      start(
        'execute',
        `delegate batch (${goals.length} tasks)`,
        textContent(`Delegating ${goals.length} tasks\n\n${list}`),
      );
      for (const goal of goals) session.delegate(goal);
      const result = {
        status: 'dispatched',
        mode: 'background',
        count: goals.length,
        delegation_id: `deleg_${toolCallId.slice(-8)}`,
        goals,
      };
      close('completed', JSON.stringify(result));
      return result;
    }
    case 'patch':
    case 'write_file': {
      start('edit', name === 'patch' ? `patch (replace): ${path}` : `write: ${path}`);
      const texts =
        name === 'patch' ? { oldText: NOTES, newText: NOTES.replace('beta', 'BETA') } : { newText: args.content };
      const content = [{ type: 'diff', path, ...texts }];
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
      return allowed ? { success: true } : { error: 'Edit approval denied by ACP client; file was not modified.' };
    }
    default: {
      const command = String(args.command);
      start('execute', `terminal: ${command.slice(0, 80)}`, textContent(`$ ${command}`));
      const result = await runCommand(command, session);
      const { error, output, exit_code: code } = result;
      const worded = `terminal result\n${output && `- **output:** ${cutForWire(output)}\n`}- **exit_code:** ${code}`;
      if (!session.signal.aborted)
        close(code === 0 ? 'completed' : 'failed', error ? `terminal failed: ${error}` : worded);
      return result;
    }
  }
}

async function runCommand(
  command: string,
  session: ToolSession,
): Promise<{ output: string; exit_code: number; error?: string }> {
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
    return allowed
      ? { output: '', exit_code: 0 }
      : { output: '', exit_code: -1, error: 'BLOCKED: User denied this command.' };
  }
  if (command.startsWith('ls '))
    return { output: "ls: cannot access '/no-such-folder': No such file or directory", exit_code: 2 };
  const [, format, count] = /^seq -f '(.+)' (\d+)$/.exec(command) ?? [];
  if (format) {
    const lines = Array.from({ length: Number(count) }, (_, index) => format.replace('%g', String(index + 1)));
    return { output: lines.join('\n'), exit_code: 0 };
  }
  const seconds = /^sleep (\d+)/.exec(command)?.[1];
  if (!seconds) return { output: '\u001b[32mok\u001b[0m', exit_code: 0 };
  return sleep(Number(seconds) * 1000, { output: 'waited', exit_code: 0 }, { signal: session.signal }).catch(() => ({
    output: '[Command interrupted]',
    exit_code: 130,
  }));
}
