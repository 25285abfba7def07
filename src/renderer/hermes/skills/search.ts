import { bestFirst, matchOf } from '#shared/fuzzy';
import type { Skill } from '#shared/ipc/skills';

/**
 * First the skills whose name has the typed letters in order, best first. Then those that have each typed word in their
 * name, category or description: a long description has almost any letters in order.
 */
export function searchSkills(skills: Skill[], typed: string): Skill[] {
  const sorted = skills.toSorted((a, b) => a.name.localeCompare(b.name));
  const query = typed.trim().replace(/^\//, '').toLowerCase();
  if (query === '') return sorted;
  const matches = sorted.flatMap((skill) => {
    const match = matchOf(query, skill.name);
    return match ? [{ skill, score: match.score }] : [];
  });
  const byWords = sorted.filter(({ name, category, description }) => {
    const text = `${name} ${category ?? ''} ${description}`.toLowerCase();
    return query.split(/\s+/).every((word) => text.includes(word));
  });
  return [...new Set([...bestFirst(matches).map(({ skill }) => skill), ...byWords])];
}
