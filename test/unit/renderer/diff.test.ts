import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { endingNote, firstPages, hasMixedEndings, runsOf, sideOf } from '#renderer/output/diff-display';
import { parseDiff } from '#renderer/output/diff-lines';
import { changedWords } from '#renderer/output/diff-words';
import type { FileDiff } from '#shared/transcript/model';
import { replay } from '../../support/recording';

const texts = (oldText: string, newText: string) => ({ path: 'a.js', oldText, newText });
const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join('');

/** The diff as it is drawn, with changed words in brackets. */
function drawn(diff: FileDiff): string[] {
  const parsed = parseDiff(diff);
  return parsed.hunks.flatMap(({ skipped, heading, lines }) => {
    const words = changedWords(lines);
    const rows = lines.map((line) => {
      const text = runsOf(line.text, [], words.get(line) ?? [])
        .map(({ isChanged, spans }) => (isChanged ? `[${spans[0]?.[0]}]` : spans[0]?.[0]))
        .join('');
      const note = endingNote(line, hasMixedEndings(parsed));
      return `${line.oldNumber ?? ''}|${line.newNumber ?? ''}|${line.mark}${text}${note && ` (${note})`}`;
    });
    return [...(skipped > 0 ? [`${skipped} skipped`] : []), ...(heading ? [heading] : []), ...rows];
  });
}

test('a whole file has both numbers, three lines around a change, and its changed words marked', () => {
  const before = numbered(20);
  expect(drawn(texts(before, before.replace('line 1\n', '').replace('line 12', 'line twelve')))).toEqual([
    '1||-line 1',
    '2|1| line 2',
    '3|2| line 3',
    '4|3| line 4',
    '4 skipped',
    '9|8| line 9',
    '10|9| line 10',
    '11|10| line 11',
    '12||-line [12]',
    '|11|+line [twelve]',
    '13|12| line 13',
    '14|13| line 14',
    '15|14| line 15',
  ]);
});

test("Hermes's recorded request for an edit is drawn with its numbers", async () => {
  const { requests } = await replay('0.18.2/edits');
  expect(requests[0]!.diffs.flatMap(drawn)).toEqual(['1|1| alpha', '2||-beta', '|2|+BETA', '3|3| gamma']);
});

test('a fragment has no numbers, and a line added after its last leaves that one unchanged', () => {
  const fragment = { ...texts('one', 'one\ntwo'), isFragment: true };
  expect(drawn(fragment)).toEqual(['|| one', '||+two']);
});

test.each([
  ['a = d * 6;\n', 'a = d * 7;\n', ['1||-a = d * [6];', '|1|+a = d * [7];']],
  ['Use this box\n', 'Use this very small box\n', ['1||-Use this box', '|1|+Use this [very small ]box']],
  ['先保存文件\n', '先删除文件\n', ['1||-先[保存]文件', '|1|+先[删除]文件']],
  ['Größe: 1\n', 'Grüße: 1\n', ['1||-[Größe]: 1', '|1|+[Grüße]: 1']],
  ['\tgo()\n', '  go()\n', ['1||-[\t]go()', '|1|+[  ]go()']],
  ['f(a, b)\n', 'f(\n  a, c)\n', ['1||-f(a, [b])', '|1|+f(', '|2|+[  ]a, [c])']],
  ['nothing alike\n', 'quite other\n', ['1||-nothing alike', '|1|+quite other']],
  ['a\r\n', 'a\n', ['1||-a (CRLF)', '|1|+a (LF)']],
  ['a 1\r\n', 'a 2\r\n', ['1||-a [1]', '|1|+a [2]']],
  ['a\n', 'a', ['1||-a', '|1|+a (No newline at the end)']],
  ['same\n', 'same\n', []],
])('%j to %j shows what changed', (before, after, rows) => {
  expect(drawn(texts(before, after))).toEqual(rows);
});

test('a unified patch is numbered from its headers, also where a line looks like a header', () => {
  const patch =
    '--- a/x\n+++ b/x\n@@ -7,2 +7,2 @@ main()\n a\n--- b\n+++ c \n@@ -20,0 +21 @@\n+z\n\\ No newline at end of file\n\n';
  expect(drawn({ path: 'x', patch }).map((row) => row.replace(/[[\]]/g, ''))).toEqual([
    '6 skipped',
    'main()',
    '7|7| a',
    '8||--- b',
    '|8|+++ c ',
    '12 skipped',
    '|21|+z (No newline at the end)',
  ]);
});

test('a patch of several files has no numbers, and hides nothing that it does', () => {
  const patch = '*** Begin Patch\n*** Update File: a\n@@ def f @@\n-x\n+y\n*** Delete File: b\n*** End Patch';
  expect(drawn({ path: 'a, b', patch })).toEqual(['Update File: a', 'def f', '||-x', '||+y', 'Delete File: b']);
});

test('the lines of each side are that side, whatever the texts', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\r\n', '\r', '😀') }).map((t) => `${t}\n`);
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const { lines } = parseDiff(texts(before, after));
      const words = changedWords(lines);
      const side = (without: string) =>
        lines
          .filter(({ mark }) => mark !== without)
          .flatMap((line) => [
            ...runsOf(line.text, [['xx', 'red']], words.get(line) ?? []).flatMap(({ spans }) => spans.map(([t]) => t)),
            line.ending,
          ]);
      expect([side('+').join(''), side('-').join('')]).toEqual([before, after]);
    }),
  );
});

test('a rewrite too large to compare keeps its unchanged ends, and is drawn a page at a time', () => {
  const parsed = parseDiff(texts(`top\n${numbered(50_000)}end\n`, `top\n${numbered(40_000, 'row')}end\n`));
  expect(parsed).toMatchObject({ removed: 50_000, added: 40_000 });
  const { shown, left } = firstPages(parsed.hunks, 1);
  expect([shown[0]?.lines.length, left]).toEqual([500, 89_502]);
});

test('a page of very long lines is shorter', () => {
  const { hunks } = parseDiff(texts('', `${'x'.repeat(10_000)}\n`.repeat(100)));
  expect(firstPages(hunks, 1).left).toBe(70);
});

test('a side is highlighted from the top of the file, or in a huge file from its hunks', () => {
  const first = (count: number) => sideOf(parseDiff(texts(numbered(count), `${numbered(count)}more\n`)), '-')[0]?.text;
  expect([first(100), first(100_000)]).toEqual(['line 1', 'line 99998']);
});
