// What the composer's `@` menu lists for what has been typed.
import { composed, lastName, matchOf, matchOfPath } from '#shared/fuzzy';
import type { Platform } from '#shared/platform';

export interface PathOption {
  path: string;
  marks: readonly number[];
}

const MAX_OPTIONS = 50;

const lowered = (text: string): string => composed(text).toLowerCase();

/** The list has `/` between names, which Windows takes as well as its own backslash. */
export function asListed(typed: string, platform: Platform): string {
  return platform === 'win32' ? typed.replaceAll('\\', '/') : typed;
}

/** What to search the whole folder for. Null while the user goes folder by folder, or names a path outside it. */
export function searchFor(typed: string): string | null {
  const query = typed.replace(/^\.\//, '');
  return query === '' || /^(?:[/~]|\.\.\/|\w:)/.test(query) ? null : query;
}

/**
 * Paths that start as typed come first, and the one typed in full ahead of them. `listed` and `found` may answer an
 * earlier word, so only what still fits is kept.
 */
export function pathOptions(typed: string, listed: string[], found: string[]): PathOption[] {
  const starting = listed
    .filter((path) => path !== '' && lowered(path).startsWith(lowered(typed)))
    .toSorted((a, b) => closeness(b, typed) - closeness(a, typed));
  const typedMarks = Array.from({ length: composed(typed).length }, (_none, index) => index);
  const options: PathOption[] = starting.map((path) => ({ path, marks: typedMarks }));
  const query = searchFor(typed);
  if (query === null || (typed.endsWith('/') && starting.length > 0)) return options;
  const folders = starting.filter((path) => path.endsWith('/')).map((path) => path.replace(/^\.\//, ''));
  for (const path of found) {
    const match = matchOfPath(query, path);
    if (!match || starting.includes(path) || starting.includes(`./${path}`)) continue;
    // All that lies in a listed folder fits by that folder's name, and is one Tab away.
    if (folders.some((folder) => path.startsWith(folder)) && !matchOf(query, lastName(path))) continue;
    options.push({ path, marks: match.marks });
  }
  return options.slice(0, MAX_OPTIONS);
}

function closeness(path: string, typed: string): number {
  return Number(path === typed) + Number([lowered(typed), `${lowered(typed)}/`].includes(lowered(path)));
}
