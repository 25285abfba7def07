import type { Choice, SessionOption } from './chat';

/** The id of the option, the same from a gateway and from our extension. */
export const EFFORT = 'reasoning_effort';

/** Sends no level, or the one in Hermes's config. */
export const UNSET_EFFORT = 'default';

/** The levels that every release knows. They are offered until an agent has listed its own. */
export const USUAL_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** What a new chat starts with. Null leaves it to Hermes's config. */
export interface Defaults {
  modelId: string | null;
  effort: string | null;
  modeId: string | null;
}

/** The models of every configured provider, as Hermes last listed them. */
export interface Inventory {
  models: Choice[];
  /** Whether Hermes should be asked again. */
  isStale: boolean;
}

export function namedById(id: string): Choice {
  return { id, name: id, description: '' };
}

export function nameOf(choices: Choice[], id: string): string {
  return choices.find((choice) => choice.id === id)?.name ?? id;
}

export function effortIn(options: SessionOption[]): SessionOption | undefined {
  return options.find(({ id }) => id === EFFORT);
}
