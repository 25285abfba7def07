import type { Answers, QuestionField } from '#shared/chat';

/** What the user has put into one field so far. */
export interface Entry {
  picked: string[];
  text: string;
}

export const EMPTY_ENTRY: Entry = { picked: [], text: '' };

/** Picks a choice, or takes it back. */
export function withChoice({ takesMany }: QuestionField, { picked, text }: Entry, id: string): Entry {
  if (picked.includes(id)) return { text, picked: picked.filter((other) => other !== id) };
  return { text, picked: takesMany ? [...picked, id] : [id] };
}

/** In a field that takes one answer, whichever came last of a choice and typing counts. */
export function withText({ takesMany }: QuestionField, { picked }: Entry, text: string): Entry {
  return { text, picked: takesMany ? picked : [] };
}

/** The choices in the order they were offered, then the text. A password keeps its spaces. */
function valuesOf({ choices, takesMany, isMasked }: QuestionField, entry = EMPTY_ENTRY): string[] {
  const text = isMasked ? entry.text : entry.text.trim();
  const picked = choices.map(({ id }) => id).filter((id) => entry.picked.includes(id));
  const values = text === '' || picked.includes(text) ? picked : [...picked, text];
  return takesMany ? values : values.slice(0, 1);
}

/** `entries` is in the order of `fields`. A field with no answer is left out. */
export function answersOf(fields: QuestionField[], entries: Entry[]): Answers {
  const all = fields.map((field, index) => [field.name, valuesOf(field, entries[index])] as const);
  return Object.fromEntries(all.filter(([, values]) => values.length > 0));
}

/** The index of the first required field that has no answer, or -1. */
export function firstMissing(fields: QuestionField[], entries: Entry[]): number {
  return fields.findIndex((field, index) => field.isRequired && valuesOf(field, entries[index]).length === 0);
}

/** Whether one choice is the whole answer, and so is sent as soon as it is made. */
export function isOneChoice([field, ...others]: QuestionField[]): boolean {
  return field !== undefined && others.length === 0 && field.choices.length > 0 && !field.takesMany;
}

export function asksForSecret({ fields }: { fields: QuestionField[] }): boolean {
  return fields.some(({ isMasked }) => isMasked);
}
