// How a gateway puts the questions of its tools to its viewers.
import type { PermissionOption } from '../../../src/main/demo/editor.ts';
import { askByForm, askForSecret, question, type Question, sudoResult } from '../../../src/main/demo/questions.ts';
import type { ScriptedCall } from '../../../src/main/demo/scripts.ts';
import type { Session } from '../../../src/main/demo/session.ts';
import { textContent } from '../../../src/main/demo/tools.ts';
import { hexId } from './ledger.ts';
import { choose, type Viewer, type Viewers } from './viewers.ts';

export { QUESTION_SCRIPTS } from '../../../src/main/demo/questions.ts';

const SUDO_LIMIT_MS = 120_000;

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
  const password = await askForSecret(editor, 'Password', {
    promptId,
    kind: 'sudo',
    title: 'sudo password required',
    message: `Hermes needs your sudo password to run:\n${command}`,
    details: { command },
  });
  over.removeEventListener('abort', withdraw);
  return password;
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
      (viewer, over) =>
        viewer.takesForms ? askByForm(viewer.editor, asked) : askByPermission(viewer, asked, id, over),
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
    const { result, status, text } = sudoResult(Boolean(password));
    close(toolCallId, status, text);
    return result;
  }

  return (call, toolCallId, stop) => {
    if (call.name === 'clarify') return actOutQuestion(call, toolCallId, stop);
    const command = String(call.args.command);
    return command.startsWith('sudo ') ? actOutSudo(command, toolCallId, stop) : null;
  };
}
