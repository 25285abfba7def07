// The two ways in which an agent asks the user something, as questions for the page and back.
import type { CreateElicitationRequest } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { Answers, Choice, Question, QuestionField } from '#shared/chat';
import { FailureError } from '#shared/failure';

export type Reply = { action: string } & Record<string, unknown>;

export interface Form extends Omit<Question, 'id'> {
  /** The response that carries these answers. It throws if one is missing or of the wrong kind. */
  accept(answers: Answers): Reply;
}

export const MASKED_PROMPT = '_hermes/masked_prompt';

export const maskedPromptSchema = z.object({
  promptId: z.string(),
  title: z.string().catch(''),
  message: z.string().catch(''),
  fields: z.array(z.object({ name: z.string(), label: z.string().catch(''), masked: z.boolean().catch(true) })),
  _meta: z.unknown().optional(),
});

export type MaskedPrompt = z.infer<typeof maskedPromptSchema>;

const words = z.string().catch('');
const titled = z.array(z.object({ const: z.string(), title: words, description: words })).catch([]);
const listed = z.object({ enum: z.array(z.string()).catch([]), oneOf: titled, anyOf: titled });

const propertySchema = listed.extend({ type: words, title: words, description: words, items: listed.optional() });

const formSchema = z.object({
  mode: z.literal('form'),
  requestedSchema: z.object({
    properties: z.record(z.string(), propertySchema).default({}),
    required: z.array(z.string()).catch([]),
  }),
});

const YES_OR_NO: Choice[] = [
  { id: 'true', name: 'Yes', description: '' },
  { id: 'false', name: 'No', description: '' },
];

/** Null for a kind of request that we did not offer to take. */
export function elicitationForm(request: CreateElicitationRequest): Form | null {
  const schema = formSchema.safeParse(request).data?.requestedSchema;
  if (!schema) return null;
  const properties = Object.entries(schema.properties);
  const fields = properties.map(([name, { type, title, description, ...property }]): QuestionField => ({
    name,
    label: [title, description].filter(Boolean).join(': ') || (properties.length > 1 ? name : ''),
    choices: type === 'boolean' ? YES_OR_NO : choicesIn(property.items ?? property),
    takesMany: type === 'array',
    // Hermes takes an answer that is not on its list.
    takesText: type !== 'boolean',
    isMasked: false,
    isRequired: schema.required.includes(name),
  }));
  const accept = (answers: Answers): Reply => ({
    action: 'accept',
    content: valuesOf(fields, answers, (field, given) => typed(field, schema.properties[field.name]?.type, given)),
  });
  return { message: request.message, fields, accept };
}

export function maskedForm({ title, message, fields: asked }: MaskedPrompt): Form {
  const open = { choices: [], takesMany: false, takesText: true, isRequired: true };
  const fields = asked.map(({ name, label, masked }): QuestionField => ({ name, label, isMasked: masked, ...open }));
  const accept = (answers: Answers): Reply => ({
    action: 'accept',
    values: valuesOf(fields, answers, (_field, [first]) => first),
  });
  return { message: [title, message].filter(Boolean).join('\n'), fields, accept };
}

function choicesIn({ enum: plain, oneOf, anyOf }: z.infer<typeof listed>): Choice[] {
  return [
    ...plain.map((id) => ({ id, name: id, description: '' })),
    ...[...oneOf, ...anyOf].map(({ const: id, title, description }) => ({ id, name: title || id, description })),
  ];
}

function valuesOf(
  fields: QuestionField[],
  answers: Answers,
  read: (field: QuestionField, given: string[]) => unknown,
): Record<string, unknown> {
  const byName = new Map(Object.entries(answers));
  const entries = fields.flatMap((field) => {
    const given = (byName.get(field.name) ?? []).filter((answer) => answer !== '');
    if (given.length === 0 && field.isRequired) throw invalid(field, 'needs an answer');
    return given.length === 0 ? [] : [[field.name, read(field, given)] as const];
  });
  return Object.fromEntries(entries);
}

function typed(field: QuestionField, type: string | undefined, given: string[]): unknown {
  const [first = ''] = given;
  if (type === 'array') return given;
  if (type === 'boolean') return first === 'true';
  if (type !== 'number' && type !== 'integer') return first;
  const number = first.trim() === '' ? NaN : Number(first);
  if (type === 'integer' ? Number.isInteger(number) : Number.isFinite(number)) return number;
  throw invalid(field, type === 'integer' ? 'takes a whole number' : 'takes a number');
}

function invalid({ label }: QuestionField, what: string): FailureError {
  const cause = `${label ? `"${label}"` : 'This question'} ${what}.`;
  return new FailureError({ kind: 'invalid', cause, remedy: 'Give one, or skip the question.' });
}
