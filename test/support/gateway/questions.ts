// The tools that ask the user for more than a permission. Only a gateway passes them on to an ACP client.
import { z } from 'zod';
import type { PermissionOption } from '../../../src/main/demo/editor.ts';
import type { ScriptedCall, Scripts } from '../../../src/main/demo/scripts.ts';
import type { Session } from '../../../src/main/demo/session.ts';
import { textContent } from '../../../src/main/demo/tools.ts';
import { hexId } from './ledger.ts';
import { choose, type Viewer, type Viewers } from './viewers.ts';

const SUDO_LIMIT_MS = 120_000;

const question = z.object({
  question: z.string(),
  choices: z.array(z.string()).default([]),
  multi_select: z.boolean().default(false),
});
type Question = z.infer<typeof question>;

const formAnswer = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z.object({ answer: z.union([z.string(), z.array(z.string())]).optional() }).nullish(),
});

const maskedAnswer = z.object({ action: z.literal('accept'), values: z.object({ value: z.string() }) });

const clarify = (args: Record<string, unknown>) => () => [{ calls: [{ name: 'clarify', args }] }, { text: 'Noted.' }];

export const QUESTION_SCRIPTS: Scripts = {
  ask: clarify({ question: 'Which colour?', choices: ['Red (Recommended)', 'Green', 'Blue'] }),
  askopen: clarify({ question: 'What shall it be called?' }),
  askmany: clarify({ question: 'Which checks?', choices: ['Lint', 'Types', 'Tests'], multi_select: true }),
  sudo: () => [{ calls: [{ name: 'terminal', args: { command: 'sudo true' } }] }, { text: 'That is all for sudo.' }],
};

/** An empty answer is a skip. */
async function askByForm({ editor }: Viewer, { question: message, choices, multi_select }: Question) {
  const one = { type: 'string', ...(choices.length > 0 && { enum: choices }) };
  const answer = multi_select && choices.length > 0 ? { type: 'array', items: one } : one;
  const requestedSchema = { type: 'object', properties: { answer }, required: ['answer'] };
  const { data } = formAnswer.safeParse(
    await editor.request('elicitation/create', { mode: 'form', message, requestedSchema }),
  );
  return data && data.action !== 'accept' ? '' : (data?.content?.answer ?? null);
}

async function askByPermission(
  { editor }: Viewer,
  { question: title, choices }: Question,
  id: string,
  over: AbortSignal,
) {
  const options = choices.map((choice, index): PermissionOption => [`choice-${index}`, 'allow_once', choice]);
  const rawInput = { question: title, choices };
  const toolCall = { toolCallId: `clarify-${id}`, kind: 'other', title, content: textContent(title), rawInput };
  const chosen = await choose(editor, { toolCall, options: [...options, ['skip', 'reject_once', 'Skip']] }, over);
  return options.find(([optionId]) => optionId === chosen)?.[2] ?? '';
}

/** A client that does not offer masked prompts is sent nothing, and the turn waits. */
async function askForPassword({ editor, takesMaskedPrompts }: Viewer, command: string, id: string, over: AbortSignal) {
  if (!takesMaskedPrompts) return null;
  const promptId = `srq-${id}`;
  const withdraw = () =>
    editor.peer.notify('_hermes/masked_prompt_cancel', { sessionId: editor.sessionId, promptId, reason: 'settled' });
  over.addEventListener('abort', withdraw);
  const answer = await editor.request('_hermes/masked_prompt', {
    promptId,
    kind: 'sudo',
    title: 'sudo password required',
    message: `Hermes needs your sudo password to run:\n${command}`,
    fields: [{ name: 'value', label: 'Password', masked: true }],
    details: { command },
  });
  over.removeEventListener('abort', withdraw);
  return maskedAnswer.safeParse(answer).data?.values.value ?? '';
}

/** `permissionMs` limits these requests too. A password reaches neither the card nor the stored result. */
export function questionTools(session: Session, viewers: Viewers): Session['actOutOwn'] {
  const open = (toolCallId: string, kind: string, title: string) =>
    session.update({ sessionUpdate: 'tool_call', toolCallId, kind, title });
  const close = (toolCallId: string, status: string, text: string) =>
    session.update({ sessionUpdate: 'tool_call_update', toolCallId, status, content: textContent(text) });

  async function actOutQuestion({ args }: ScriptedCall, toolCallId: string, stop: AbortSignal) {
    const [asked, id] = [question.parse(args), hexId()];
    open(toolCallId, 'other', `clarify: ${asked.question}`);
    const answer = await viewers.request(
      (viewer, over) => (viewer.takesForms ? askByForm(viewer, asked) : askByPermission(viewer, asked, id, over)),
      session.limitMs,
      stop,
    );
    close(
      toolCallId,
      stop.aborted ? 'failed' : 'completed',
      `clarify result\n- **user_response:** ${String(answer ?? '')}`,
    );
    return { question: asked.question, choices_offered: asked.choices, user_response: answer ?? '' };
  }

  async function actOutSudo(command: string, toolCallId: string, stop: AbortSignal) {
    const id = hexId();
    open(toolCallId, 'execute', `terminal: ${command}`);
    const limitMs = session.permissionMs ?? SUDO_LIMIT_MS;
    const password = await viewers.request((viewer, over) => askForPassword(viewer, command, id, over), limitMs, stop);
    const result = password ? { output: 'ok', exit_code: 0 } : { output: 'sudo: a password is required', exit_code: 1 };
    const text = `terminal result\n- **output:** ${result.output}\n- **exit_code:** ${result.exit_code}`;
    close(toolCallId, password ? 'completed' : 'failed', text);
    return result;
  }

  return (call, toolCallId, stop) => {
    if (call.name === 'clarify') return actOutQuestion(call, toolCallId, stop);
    const command = String(call.args.command);
    return command.startsWith('sudo ') ? actOutSudo(command, toolCallId, stop) : null;
  };
}
