import { z } from 'zod';
import type { Choice, SessionFacts } from '#shared/chat';

const choiceSchema = z
  .object({ value: z.string(), name: z.string(), description: z.string().nullish() })
  .transform(({ value, name, description }): Choice => ({ id: value, name, description: description ?? '' }));

const groupSchema = z
  .object({ name: z.string().nullish(), options: z.array(choiceSchema) })
  .transform(({ name, options }) => options.map((choice): Choice => ({ ...choice, ...(name && { group: name }) })));

const selectSchema = z.object({
  type: z.literal('select'),
  id: z.string(),
  name: z.string(),
  description: z.string().nullish(),
  category: z.string().nullish(),
  currentValue: z.string(),
  options: z.array(z.union([choiceSchema, groupSchema])).transform((entries) => entries.flat()),
});

type Select = z.infer<typeof selectSchema>;

/** Hermes has two names for each mode. A chat keeps the one that every release knows. */
const MODE_IDS = new Map([
  ['ask', 'default'],
  ['workspace_session', 'accept_edits'],
  ['session', 'dont_ask'],
]);

/** The session's settings as ACP's `configOptions` lists them. One that is not a select is left out. */
export class ConfigOptions {
  readonly #selects: Select[];

  constructor(listed: unknown[] = []) {
    this.#selects = listed.flatMap((option) => selectSchema.safeParse(option).data ?? []);
  }

  get isEmpty(): boolean {
    return this.#selects.length === 0;
  }

  get facts(): Partial<SessionFacts> {
    const [model, mode] = [this.#of('model'), this.#of('mode')];
    const others = this.#selects.filter((select) => select !== model && select !== mode);
    return {
      ...(model && { models: model.options, modelId: model.currentValue }),
      ...(mode && {
        modes: mode.options.map((choice) => ({ ...choice, id: modeIdOf(mode, choice.id) })),
        modeId: modeIdOf(mode, mode.currentValue),
      }),
      options: others.map(({ id, name, description, options, currentValue }) => ({
        id,
        name,
        ...(description && { description }),
        choices: options,
        current: currentValue,
      })),
    };
  }

  /** What to send to make this the model or the mode, if that is among the options. */
  settingFor(category: 'model' | 'mode', id: string): { configId: string; value: string } | undefined {
    const select = this.#of(category);
    const value = select?.options.find((choice) => modeIdOf(select, choice.id) === id)?.id ?? id;
    return select && { configId: select.id, value };
  }

  #of(category: string): Select | undefined {
    return this.#selects.find((select) => (select.category ?? select.id) === category);
  }
}

function modeIdOf({ id }: Select, value: string): string {
  return (id === 'edit_approval_policy' && MODE_IDS.get(value)) || value;
}
