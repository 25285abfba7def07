import { diffArrays } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { takeBackEdits } from '#main/changes/merge-lines';
import type { Edit } from '#shared/changes';
import { editedTexts } from './edited-texts';
import { lines } from './undo-rig';

function editsBetween(a: string, b: string): Edit[] {
  const edits: Edit[] = [];
  let [oldStart, newStart, isOpen] = [0, 0, false];
  const [oldLines, newLines] = [a, b].map((text) => text.split(/(?<=\n)/).filter(Boolean));
  for (const { added, removed, count } of diffArrays(oldLines!, newLines!)) {
    if ((added || removed) && !isOpen) edits.push({ oldStart, oldCount: 0, newStart, newCount: 0 });
    isOpen = added || removed;
    if (removed) edits.at(-1)!.oldCount += count;
    if (added) edits.at(-1)!.newCount += count;
    if (!added) oldStart += count;
    if (!removed) newStart += count;
  }
  return edits;
}

function merge(before: string, after: string, now: string, indexes?: number[]) {
  const texts = { before, after, now, edits: editsBetween(before, after), editsFromNow: editsBetween(now, after) };
  return takeBackEdits(texts, indexes);
}

test.for([
  ['nothing happened since', 'abc', 'aBc', 'aBc', 'abc'],
  ['a distant edit', 'abcde', 'aBcde', 'aBcdE', 'abcdE'],
  ['an edit of the next line', 'abc', 'aBc', 'aBC', 'abC'],
  ['an edit of the line before', 'abc', 'aBc', 'ABc', 'Abc'],
  ['a line added on each side', 'abc', 'aBc', 'axByc', 'axbyc'],
  ['both neighbours deleted', 'abc', 'aBc', 'B', 'b'],
  ['an edit next to a deleted line', 'abc', 'ac', 'aC', 'abC'],
  ['edits on both sides of a deleted line', 'abc', 'ac', 'AC', 'AbC'],
  ['an edit next to an added line', 'ac', 'abc', 'abC', 'aC'],
  ['already taken back', 'abcde', 'aBcde', 'abcdE', 'abcdE'],
  ['taken back, and both neighbours edited', 'abc', 'aBc', 'AbC', 'AbC'],
  ['taken back, and a line added below', 'abc', 'aBc', 'abxc', 'abxc'],
  ['an added line removed, and its neighbour edited', 'ac', 'abc', 'aC', 'aC'],
  ['one of two edits taken back', 'abcde', 'aBcDe', 'xabcDe', 'xabcde'],
  ['a repeated line put back', 'abbcd', 'abcd', 'AbbcD', 'AbbcD'],
  ['a repeated line removed again', 'abcd', 'abbcd', 'Abcd', 'Abcd'],
  ['an emptied file', 'ab', '', '', 'ab'],
] as const)('keeps later edits: %s', ([, before, after, now, result]) => {
  expect(merge(lines(before), lines(after), lines(now))).toEqual({ text: lines(result), overlaps: false });
});

test.for([
  ['the same line', 'abcde', 'aBcde', 'aXcdE', 'abcdE'],
  ['a run of lines, of which one overlaps', 'abc', 'aBc', 'XYZ', 'XbZ'],
  ['a changed line that was deleted', 'abc', 'aBc', 'ac', 'abc'],
  ['an added line that was edited', 'ac', 'abc', 'aXc', 'ac'],
  ['a line put among added ones', 'ad', 'abcd', 'abxcdy', 'ady'],
  ['a line put where one was deleted', 'abc', 'ac', 'axc', 'abc'],
  ['lines deleted around a deletion', 'abcd', 'acd', 'd', 'abcd'],
] as const)('finds an overlap, and overwrites only there: %s', ([, before, after, now, result]) => {
  expect(merge(lines(before), lines(after), lines(now))).toEqual({ text: lines(result), overlaps: true });
});

test('takes back only the chosen edits, and an overlap with another is none', () => {
  expect(merge(lines('abcde'), lines('AbCdE'), lines('XbCdE'), [2])).toEqual({ text: lines('XbCde'), overlaps: false });
});

test.for([
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\r\nB\r\nc\r\n', 'a\r\nB\r\nC\n', 'a\r\nb\r\nC\n'],
  ['a change of line ends alone', 'a\r\nb\r\n', 'a\nb\n', 'a\nb\nc\n', 'a\r\nb\r\nc\n'],
  ['a lone CR', 'a\rb\nc\n', 'a\rB\nc\n', 'a\rB\nC\n', 'a\rb\nC\n'],
  ['no final line end', 'a\nb', 'a\nB', 'A\nB', 'A\nb'],
  ['a final line end that was added', 'a\nb', 'a\nb\n', 'A\nb\n', 'A\nb'],
  ['lines after one that loses its end', 'a\r\nb', 'a\r\nB\r\n', 'a\r\nB\r\nc\r\n', 'a\r\nb\r\nc\r\n'],
  ['lines after one that had no end', 'a\nb', 'a\nB', 'a\nB\nc', 'a\nb\nc'],
  ['a BOM, and bytes that are not UTF-8', '\xef\xbb\xbfa\n\xff\n', 'a\n\xff\n', 'a\n\xfe\n', '\xef\xbb\xbfa\n\xfe\n'],
] as const)('keeps the bytes: %s', ([, before, after, now, text]) => {
  expect(merge(before, after, now)).toEqual({ text, overlaps: false });
});

test('among lines that repeat, edits are taken back in any order, and none twice', async () => {
  const text = fc.array(fc.constantFrom('a\n', '}\n', '\n'), { maxLength: 20, size: 'max' });
  const property = fc.property(text, text, fc.array(fc.nat(), { maxLength: 6 }), (old, changed, picks) => {
    const [before, after] = [old.join(''), changed.join('')];
    const edits = editsBetween(before, after);
    const undone = new Set<number>();
    let now = after;
    for (const pick of edits.length === 0 ? [] : picks) {
      const merged = merge(before, after, now, [pick % edits.length]);
      undone.add(pick % edits.length);
      const expected = [...changed];
      for (const [index, edit] of [...edits.entries()].toReversed()) {
        if (undone.has(index))
          expected.splice(edit.newStart, edit.newCount, ...old.slice(edit.oldStart, edit.oldStart + edit.oldCount));
      }
      expect(merged).toEqual({ text: expected.join(''), overlaps: false });
      now = merged.text;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("the user's edits stay, however they and the edits that are already undone lie side by side", async () => {
  const property = fc.property(editedTexts, fc.array(fc.boolean(), { minLength: 14 }), ({ count, textWith }, flags) => {
    const all = Array.from({ length: count }, (_, index) => index);
    const now = textWith(new Set(all.filter((index) => flags[index])), true);
    const merged = merge(textWith(new Set(), false), textWith(new Set(all), false), now);
    expect(merged).toEqual({ text: textWith(new Set(), true), overlaps: false });
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
