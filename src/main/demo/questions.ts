// The tools that ask the user for more than a permission. Only a gateway or our extension passes them on to a client.
import { z } from 'zod';
import type { Editor } from './editor.ts';
import type { Scripts } from './scripts.ts';

export const question = z.object({
  question: z.string(),
  choices: z.array(z.string()).default([]),
  multi_select: z.boolean().default(false),
});

export type Question = z.infer<typeof question>;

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

/** An empty answer is a skip, and null one that could not be read. */
export async function askByForm(
  editor: Editor,
  { question: message, choices, multi_select }: Question,
): Promise<string | string[] | null> {
  const one = { type: 'string', ...(choices.length > 0 && { enum: choices }) };
  const answer = multi_select && choices.length > 0 ? { type: 'array', items: one } : one;
  const requestedSchema = { type: 'object', properties: { answer }, required: ['answer'] };
  const { data } = formAnswer.safeParse(
    await editor.request('elicitation/create', { mode: 'form', message, requestedSchema }),
  );
  return data && data.action !== 'accept' ? '' : (data?.content?.answer ?? null);
}

/** An empty answer is a skip. */
export async function askForSecret(editor: Editor, label: string, prompt: object): Promise<string> {
  const fields = [{ name: 'value', label, masked: true }];
  const answer = await editor.request('_hermes/masked_prompt', { ...prompt, fields });
  return maskedAnswer.safeParse(answer).data?.values.value ?? '';
}

/** What sudo does with or without a password, and the words of its card. */
export function sudoResult(hasPassword: boolean): { result: object; status: string; text: string } {
  const [output, code] = hasPassword ? ['ok', 0] : ['sudo: a password is required', 1];
  const text = `terminal result\n- **output:** ${output}\n- **exit_code:** ${code}`;
  return { result: { output, exit_code: code }, status: hasPassword ? 'completed' : 'failed', text };
}
