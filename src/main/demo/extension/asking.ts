import { randomUUID } from 'node:crypto';
import { Editor } from '../editor.ts';
import { askByForm, askForSecret, question, QUESTION_SCRIPTS, sudoResult } from '../questions.ts';
import type { ScriptedCall } from '../scripts.ts';
import type { Session } from '../session.ts';
import { textContent } from '../tools.ts';
import type { Act, Stage } from './stage.ts';

/** The longest that a timer can run. */
const NO_LIMIT_MS = 2 ** 31 - 1;

const SKILL = 'forecast';

interface Asking {
  kind: string;
  title: string;
  ask(editor: Editor): Promise<{ result: object; status: string; text: string }>;
}

function askingFor({ name, args }: ScriptedCall): Asking | null {
  if (name === 'clarify') return { kind: 'other', title: 'clarify', ask: (editor) => clarify(editor, args) };
  if (name === 'skill_view' && args.name === SKILL)
    return { kind: 'read', title: `skill view (${SKILL})`, ask: loadSkill };
  const command = String(args.command);
  if (!command.startsWith('sudo ')) return null;
  return { kind: 'execute', title: `terminal: ${command}`, ask: (editor) => sudo(editor, command) };
}

async function clarify(editor: Editor, args: unknown): ReturnType<Asking['ask']> {
  const asked = question.parse(args);
  const answer = (await askByForm(editor, asked)) || 'The user skipped this question.';
  const result = { question: asked.question, choices_offered: asked.choices, user_response: answer };
  return { result, status: 'completed', text: `clarify result\n- **user_response:** ${String(answer)}` };
}

async function sudo(editor: Editor, command: string): ReturnType<Asking['ask']> {
  const words = { title: 'Your sudo password', message: `It is needed to run:\n${command}` };
  const password = await askForSecret(editor, 'Password', { promptId: randomUUID(), kind: 'sudo', ...words });
  return sudoResult(password !== '');
}

async function loadSkill(editor: Editor): ReturnType<Asking['ask']> {
  const words = { title: `The skill "${SKILL}" needs a key`, message: 'Any text will do. The demo saves nothing.' };
  const key = await askForSecret(editor, 'FORECAST_KEY', { promptId: randomUUID(), kind: 'secret', ...words });
  const result = { success: true, name: SKILL, setup_needed: key === '', setup_skipped: key === '' };
  return { result, status: 'completed', text: `**Skill loaded**\n\n- **Name:** \`${SKILL}\`` };
}

async function actOut(stage: Stage, asking: Asking, toolCallId: string, stop: AbortSignal): Promise<object> {
  const { session, peer } = stage;
  session.update({ sessionUpdate: 'tool_call', toolCallId, kind: asking.kind, title: asking.title });
  const { result, status, text } = await asking.ask(new Editor(peer, session.conversation.id, session.habits));
  if (!stop.aborted)
    session.update({ sessionUpdate: 'tool_call_update', toolCallId, status, content: textContent(text) });
  return result;
}

/** A prompt with no reply would be joined to the next one. */
function closeStoppedTurn({ conversation }: Session): void {
  if (conversation.messages.at(-1)?.role !== 'user') return;
  conversation.add({ role: 'assistant', content: 'Operation interrupted.' });
  conversation.flush();
}

/** The stand-in has no config, and so no tools or limits of the CLI's. Its subagents ask in `work.ts`. */
export const asking: Act = {
  names: ['clarify', 'sudo', 'skill_keys', 'cli_tools', 'patience', 'clean_stop', 'subagent_requests'],
  scripts: {
    ...QUESTION_SCRIPTS,
    key: () => [{ calls: [{ name: 'skill_view', args: { name: SKILL } }] }, { text: 'That is all for the skill.' }],
  },
  install(stage) {
    stage.eachSession(({ habits }) => Object.assign(habits, { jamsOnStop: false, resendsStoppedPrompt: false }));
    stage.intercept('session/cancel', async (params, proceed) => (stage.session.isRunning ? proceed(params) : {}));
    stage.intercept('session/prompt', async (params, proceed) => {
      const { session } = stage;
      session.permissionMs ??= NO_LIMIT_MS;
      const answer = await proceed(params);
      if ('stopReason' in answer && answer.stopReason === 'cancelled') closeStoppedTurn(session);
      return answer;
    });
    stage.actOutTool((call, toolCallId, stop) => {
      const asked = askingFor(call);
      return asked && actOut(stage, asked, toolCallId, stop);
    });
  },
};
