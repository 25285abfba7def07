/*
 * Takes edits back out of a text that may have been edited since. A line is its bytes, one to a character, with its
 * line end, so no encoding matters. Each letter below is a line:
 *
 *   before   after    now        gives
 *   a b c    a B c    a B C      a b C      a later edit is kept, even on the next line
 *   a b c    a B c    x a B c    x a b c
 *   a b c    a B c    a b C      a b C      already taken back
 *   a b c    a B c    a X C      a b C      an overlap: only X gives way
 *   a b c    a c      a x c      a b c      an overlap too, as x may be what replaces b
 */
import type { Edit } from '#shared/changes';

export interface Texts {
  before: string;
  after: string;
  now: string;
  /** From `before` to `after`. */
  edits: Edit[];
  /** From `now` to `after`: in the same direction as `edits`, so that a diff settles a tie in the same way in both. */
  editsFromNow: Edit[];
}

export interface MergedText {
  text: string;
  /** Some later edits overlap, and `text` is without them. */
  overlaps: boolean;
}

/** Lines `from` up to `to` of the text `after` give way to `lines`. */
interface Patch {
  from: number;
  to: number;
  lines: string[];
}

/** Takes back the edits with these indexes, or all. */
export function takeBackEdits(texts: Texts, indexes?: number[]): MergedText {
  const base = linesOf(texts.after);
  const all = patchesOf(texts.edits, linesOf(texts.before));
  const chosen = new Set(indexes ?? all.keys());

  const undone = findApplied(base, all, texts.now);
  if (undone) {
    const patches = all.filter((_, index) => chosen.has(index) || undone.has(index));
    return { text: patched(base, patches), overlaps: false };
  }

  const later = patchesOf(texts.editsFromNow, linesOf(texts.now)).flatMap((patch) => splitAppended(base, patch));
  // Lines that are back are firmer evidence than lines that are gone, so they are looked for first.
  const byEvidence = all.toSorted((a, b) => Number(a.lines.length === 0) - Number(b.lines.length === 0));
  const back = new Set(byEvidence.filter((patch) => placesOf(base, patch).some((place) => singleOut(later, place))));
  const wanted = all.filter((patch, index) => chosen.has(index) && !back.has(patch));
  const isInTheWay = (patch: Patch): boolean => touching(wanted, patch).some((other) => overlap(patch, other));
  const pieces = later.flatMap((patch) => (isInTheWay(patch) ? lineByLine(patch) : [patch]));
  const kept = pieces.filter((piece) => !isInTheWay(piece));
  return { text: patched(base, [...wanted, ...kept]), overlaps: kept.length < pieces.length };
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function patchesOf(edits: Edit[], oldLines: string[]): Patch[] {
  return edits.map(({ oldStart, oldCount, newStart, newCount }) => ({
    from: newStart,
    to: newStart + newCount,
    lines: oldLines.slice(oldStart, oldStart + oldCount),
  }));
}

function patched(base: string[], patches: Patch[]): string {
  const parts: string[][] = [];
  let next = 0;
  for (const { from, to, lines } of patches.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    parts.push(base.slice(next, from), lines);
    next = to;
  }
  const lines = [...parts, base.slice(next)].flat();
  // What was the last line may have no line end, and must not run into one that now follows it.
  const lineEnd = [...lines, ...base].find((line) => line.endsWith('\n'))?.endsWith('\r\n') ? '\r\n' : '\n';
  return lines
    .map((line, index) => (index === lines.length - 1 || line.endsWith('\n') ? line : line + lineEnd))
    .join('');
}

/**
 * The indexes of the patches that turn `base` into exactly `text`, if some do. Among lines that repeat, a diff could
 * place an edit that was undone earlier elsewhere, and it would be undone twice.
 */
function findApplied(base: string[], patches: Patch[], text: string): Set<number> | null {
  type Trail = { index: number; rest: Trail } | null;
  let trails = new Map<number, Trail>([[0, null]]);
  let next = 0;
  for (const [index, { from, to, lines }] of patches.entries()) {
    const unchanged = base.slice(next, from).join('');
    const [without, withPatch] = [unchanged + base.slice(from, to).join(''), unchanged + lines.join('')];
    const reached = new Map<number, Trail>();
    for (const [offset, rest] of trails) {
      if (text.startsWith(withPatch, offset)) reached.set(offset + withPatch.length, { index, rest });
      if (text.startsWith(without, offset)) reached.set(offset + without.length, rest);
    }
    trails = reached;
    next = to;
  }
  const tail = base.slice(next).join('');
  const end = text.length - tail.length;
  if (!text.endsWith(tail) || !trails.has(end)) return null;
  const applied = new Set<number>();
  for (let trail = trails.get(end); trail; trail = trail.rest) applied.add(trail.index);
  return applied;
}

/** Lines added after a last line with no line end give it one. That is no edit of the line. */
function splitAppended(base: string[], patch: Patch): Patch[] {
  const last = base.at(-1);
  if (last === undefined || patch.to !== base.length || patch.from === patch.to) return [patch];
  const at = patch.lines.findIndex((line) => line === `${last}\n` || line === `${last}\r\n`);
  if (at === -1 || at === patch.lines.length - 1) return [patch];
  const above = { from: patch.from, to: patch.to - 1, lines: patch.lines.slice(0, at) };
  const appended = { from: patch.to, to: patch.to, lines: patch.lines.slice(at + 1) };
  return above.from === above.to && at === 0 ? [appended] : [above, appended];
}

/** A diff moves an edit no further than this among lines that repeat, unless the file is made of little else. */
const MAX_SLIDE_LINES = 100;

/** The patch, and those to the same effect: `b` can be put before or after another `b`, or either be removed. */
function placesOf(base: string[], patch: Patch): Patch[] {
  const isInsertion = patch.from === patch.to;
  if (!isInsertion && patch.lines.length > 0) return [patch];
  const places = [patch];
  for (const step of [-1, 1]) {
    let { from, to, lines } = patch;
    for (let moved = 0; moved < MAX_SLIDE_LINES; moved++) {
      const passed = base[step < 0 ? from - 1 : to];
      const edge = isInsertion ? lines.at(step < 0 ? -1 : 0) : base[step < 0 ? to - 1 : from];
      if (passed === undefined || passed !== edge) break;
      if (isInsertion) lines = step < 0 ? [passed, ...lines.slice(0, -1)] : [...lines.slice(1), passed];
      from += step;
      to += step;
      places.push({ from, to, lines });
    }
  }
  return places;
}

/** Those of the ordered patches that overlap this one or lie next to it. */
function touching(ordered: Patch[], { from, to }: Patch): Patch[] {
  let [start, high] = [0, ordered.length];
  while (start < high) {
    const middle = (start + high) >> 1;
    if ((ordered[middle]?.to ?? from) < from) start = middle + 1;
    else high = middle;
  }
  let end = start;
  while ((ordered[end]?.from ?? Infinity) <= to) end++;
  return ordered.slice(start, end);
}

/**
 * Whether one of the later patches already does what `inner` does. A diff joins the edits of neighbouring lines, so
 * that one may do more, and is then split into `inner` and what lies above and below it.
 */
function singleOut(later: Patch[], inner: Patch): boolean {
  for (const outer of touching(later, inner)) {
    const start = startIn(outer, inner);
    if (start === undefined) continue;
    const above = { from: outer.from, to: inner.from, lines: outer.lines.slice(0, start) };
    const below = { from: inner.to, to: outer.to, lines: outer.lines.slice(start + inner.lines.length) };
    const pieces = [above, inner, below].filter(({ from, to, lines }) => from < to || lines.length > 0);
    later.splice(later.indexOf(outer), 1, ...pieces);
    return true;
  }
  return false;
}

function startIn(outer: Patch, inner: Patch): number | undefined {
  const [above, below] = [inner.from - outer.from, outer.to - inner.to];
  if (above < 0 || below < 0) return undefined;
  const spare = outer.lines.length - inner.lines.length;
  if (inner.lines.length === 0) return spare <= above + below ? Math.min(above, spare) : undefined;
  // A blank line or a bracket could be anyone's, and counts only in its own place.
  const elsewhere = inner.lines.some((line) => /\w/.test(line)) ? outer.lines.keys() : [];
  return [above, spare - below, ...elsewhere].find((start) =>
    inner.lines.every((line, index) => outer.lines[start + index] === line),
  );
}

function overlap(a: Patch, b: Patch): boolean {
  return (a.from < b.to && b.from < a.to) || (a.from === b.from && a.to === b.to);
}

/** Only a patch that keeps the number of lines tells which new line stands for which old one. */
function lineByLine(patch: Patch): Patch[] {
  if (patch.lines.length !== patch.to - patch.from) return [patch];
  return patch.lines.map((line, index) => ({ from: patch.from + index, to: patch.from + index + 1, lines: [line] }));
}
