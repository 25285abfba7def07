import fuzzysort, { type KeyResult } from 'fuzzysort';
import { bestFirst, composed, folded, lastName } from '#shared/fuzzy';

interface Target {
  path: string;
  weight: number;
  foldedPath: string;
  foldedName: string;
}

/** Folders that mostly hold what was built or copied in. Unignored, they are searched, behind all else. */
const SECOND_HAND = /(?:^|\/)(?:vendor|third_party|Pods|dist|build|out|target|coverage)\/./;
const SECOND_HAND_WEIGHT = 0.7;

/**
 * To score a path, fuzzysort takes 3 KB, which for 50,000 would be 150 MB. So only paths that have the letters are
 * scored. Letters that more than this many have tell little apart, and the shortest of those paths will do.
 */
const MAX_CANDIDATES = 2000;

/** Finds the paths that fit a few letters, by their last name or as a whole. */
export class PathMatcher {
  #targets: Target[] = [];

  load(paths: string[]): void {
    this.#targets = paths.map(targetOf).sort((a, b) => b.weight - a.weight || a.path.length - b.path.length);
  }

  find(query: string, limit: number): string[] {
    const letters = folded(query);
    const fitting = this.#targets.filter(({ foldedPath }) => hasInOrder(foldedPath, letters));
    const byName = fitting.filter(({ foldedName }) => hasInOrder(foldedName, letters));
    const score = (targets: Target[], textOf: (path: string) => string): readonly KeyResult<Target>[] =>
      fuzzysort.go(composed(query), targets, {
        key: ({ path }) => fuzzysort.prepare(composed(textOf(path))),
        scoreFn: (match) => match.score * match.obj.weight,
        threshold: 0,
        limit,
      });
    const found = [
      ...score(likeliest(byName, 'foldedName', letters), lastName),
      ...score(likeliest(fitting, 'foldedPath', letters), (path) => path),
    ].sort((a, b) => a.obj.path.length - b.obj.path.length);
    return [...new Set(bestFirst(found).map(({ obj }) => obj.path))].slice(0, limit);
  }
}

function targetOf(path: string): Target {
  const foldedPath = folded(path);
  const weight = SECOND_HAND.test(path) ? SECOND_HAND_WEIGHT : 1;
  return { path, weight, foldedPath, foldedName: lastName(foldedPath) };
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** Those that have the letters in one run go first. */
function likeliest(targets: Target[], text: 'foldedName' | 'foldedPath', letters: string): Target[] {
  if (targets.length <= MAX_CANDIDATES) return targets;
  const inRun = targets.filter((target) => target[text].includes(letters)).slice(0, MAX_CANDIDATES);
  return [...new Set([...inRun, ...targets.slice(0, MAX_CANDIDATES - inRun.length)])];
}
