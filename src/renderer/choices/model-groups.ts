import type { Choice } from '#shared/chat';

export interface ModelGroup {
  /** Empty for models that are listed under no provider. */
  name: string;
  items: Choice[];
}

/** For a model that no list has, by what its id says. */
export function modelName(models: Choice[], id: string): string {
  return models.find((model) => model.id === id)?.name ?? id.replace(/^custom:/, '');
}

/**
 * The models in whose id, name or provider every word of the query occurs. The current model is listed even if its
 * provider no longer has it, and a query that is no model's id or name can itself be chosen, as the last item.
 */
export function groupModels(
  models: Choice[],
  current: Choice | null,
  query: string,
  isSearching: boolean,
): ModelGroup[] {
  const typed = query.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const all = current && !models.some(({ id }) => id === current.id) ? [current, ...models] : models;
  const found = all.filter(({ id, name, group = '' }) =>
    words.every((word) => `${group} ${name} ${id}`.toLowerCase().includes(word)),
  );
  const groups = [...Map.groupBy(found, ({ group = '' }) => group)].map(([name, items]) => ({ name, items }));
  // While models are still to come, Enter must not take the start of a name for a whole one.
  const couldBeId = /^\S+$/.test(typed) && (!isSearching || typed.includes(':'));
  if (!couldBeId || all.some(({ id, name }) => id === typed || name === typed)) return groups;
  return [...groups, { name: 'Another model', items: [{ id: typed, name: `Use “${typed}”`, description: '' }] }];
}
