import fuzzysort, { type KeyResult, type Prepared } from 'fuzzysort';
import { bestFirst, composed, lastName } from '#shared/fuzzy';

interface Target {
  path: string;
  whole: Prepared;
  name: Prepared;
  weight: number;
}

/** Folders that mostly hold what was built or copied in. Unignored, they are searched, behind all else. */
const SECOND_HAND = /(?:^|\/)(?:vendor|third_party|Pods|dist|build|out|target|coverage)\/./;
const SECOND_HAND_WEIGHT = 0.7;

/** Finds the paths that fit a few letters, by their last name or as a whole. */
export class PathMatcher {
  #targets: Target[] = [];

  load(paths: string[]): void {
    const known = new Map(this.#targets.map((target) => [target.path, target]));
    this.#targets = paths.map((path) => known.get(path) ?? targetOf(path));
  }

  find(query: string, limit: number): string[] {
    const scoreFn = ({ score, obj }: KeyResult<Target>): number => score * obj.weight;
    const found = (['name', 'whole'] as const).flatMap((key) =>
      fuzzysort.go(composed(query), this.#targets, { key: (target) => target[key], limit, threshold: 0, scoreFn }),
    );
    const shallowFirst = found.toSorted((a, b) => a.obj.path.length - b.obj.path.length);
    return [...new Set(bestFirst(shallowFirst).map(({ obj }) => obj.path))].slice(0, limit);
  }
}

function targetOf(path: string): Target {
  const text = composed(path);
  const weight = SECOND_HAND.test(path) ? SECOND_HAND_WEIGHT : 1;
  return { path, whole: fuzzysort.prepare(text), name: fuzzysort.prepare(lastName(text)), weight };
}
