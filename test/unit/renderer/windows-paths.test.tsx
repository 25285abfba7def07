import { expect, test } from 'vitest';
import type { HostFacts } from '#main/host/host';
import { resolveIn } from '#main/host/paths';
import { asListed, pathOptions, searchFor } from '#renderer/composer/path-options';
import { shortPath } from '#renderer/files/file-labels';
import { targetOfHref, targetOfText } from '#renderer/files/targets';
import { changedFiles } from '#renderer/inspector/changed-files';
import { elementsOf } from '#renderer/markdown/elements';
import { visit } from 'unist-util-visit';
import { html, streamed, textOf, whole } from '../../support/markdown';

const WINDOWS: HostFacts = { platform: 'win32', home: 'C:\\Users\\jo', env: {} };

/** The files that a reply's pictures, links and words lead to, in a chat in `C:\p`. */
function filesIn(reply: string): string[] {
  const paths: (string | undefined)[] = [];
  visit(elementsOf(whole(reply)[0]!, false), 'element', (node) => {
    const { path, src, href } = node.properties;
    if (path) paths.push(String(path));
    if (src ?? href) paths.push(targetOfHref(String(src ?? href), 'win32')?.path);
    if (node.tagName === 'bare-path' || node.tagName === 'code') paths.push(targetOfText(textOf(node), 'win32')?.path);
  });
  return paths.flatMap((path) => (path ? resolveIn(WINDOWS, 'C:\\p', path) : []));
}

test.for(['C:\\Users\\jo\\.hermes\\_cache\\out.txt', '\\\\nas\\share'])(
  '%s in a sentence is drawn as written',
  (path) => {
    const reply = `It is in ${path} now.`;
    expect([html(whole(reply)), html(streamed(reply))]).toEqual([`<p>${reply}</p>`, `<p>${reply}</p>`]);
  },
);

test.for([
  ['MEDIA:C:/Users/jo/a.png', 'C:\\Users\\jo\\a.png'],
  ['MEDIA:C:\\Users\\Jo Smith\\a.png', 'C:\\Users\\Jo Smith\\a.png'],
  ['MEDIA:/c/Users/jo/Screenshot 2026-12-27.png', 'C:\\Users\\jo\\Screenshot 2026-12-27.png'],
  ['![chart](C:\\Users\\jo\\.out\\_a.png)', 'C:\\Users\\jo\\.out\\_a.png'],
  ['![chart](<C:\\Users\\Jo Smith\\a.png>)', 'C:\\Users\\Jo Smith\\a.png'],
  ['[report](C:/Users/jo/report.md)', 'C:\\Users\\jo\\report.md'],
  ['![](file:///C:/Users/jo/a.png)', 'C:\\Users\\jo\\a.png'],
  ['![](file://C:/Users/jo/a.png)', 'C:\\Users\\jo\\a.png'],
  ['![](file:///c%3A/Users/Jo%20Smith/a.png)', 'C:\\Users\\Jo Smith\\a.png'],
  ['`file:///C:/Users/jo/a.png`', 'C:\\Users\\jo\\a.png'],
  ['See C:\\Users\\jo\\.hermes\\_cache\\out.txt.', 'C:\\Users\\jo\\.hermes\\_cache\\out.txt'],
  ['See D:/x/a.ts:3.', 'D:\\x\\a.ts'],
  ['See src\\a.ts, then.', 'C:\\p\\src\\a.ts'],
  ['See ..\\q\\a.ts', 'C:\\q\\a.ts'],
  ['See ~\\notes.md', 'C:\\Users\\jo\\notes.md'],
  ['See \\\\nas\\share\\a.png', '\\\\nas\\share\\a.png'],
  ['![](\\\\nas\\share\\a.png)', '\\\\nas\\share\\a.png'],
  ['![](%2F%2Fnas%5Cshare/a.png)', '\\\\nas\\share\\a.png'],
  ['![](file://nas/share/a.png)', '\\\\nas\\share\\a.png'],
  ['![](file:////nas/share/a.png)', '\\\\nas\\share\\a.png'],
])('%s names %s', ([reply, path]) => expect(filesIn(reply!)).toEqual([path]));

test.for([
  ['c:/users/JO/p\\src\\A.ts', 'C:\\Users\\jo\\p', 'src/A.ts'],
  ['C:\\a.ts', 'C:\\', 'a.ts'],
  ['.\\src\\a.ts', 'C:\\p', 'src/a.ts'],
  ['\\\\NAS\\work\\p\\a.ts', '\\\\nas\\work\\p', 'a.ts'],
  ['C:\\pq\\a.ts', 'C:\\p', 'C:\\pq\\a.ts'],
  ['\\\\nas\\work\\a.ts', 'C:\\p', '\\\\nas\\work\\a.ts'],
])('%s in %s is shown as %s', ([path, folder, shown]) => expect(shortPath(path!, folder!, 'win32')).toBe(shown));

test('elsewhere, letter case and a backslash are part of a name', () => {
  expect(['/P/a', '/p/a\\b', '/p\\a'].map((path) => shortPath(path, '/p', 'linux'))).toEqual(['/P/a', 'a\\b', '/p\\a']);
  expect(asListed('a\\b', 'linux')).toBe('a\\b');
});

test('a changed file is listed once, however its edits spell it', () => {
  const diffs = ['C:\\p\\src\\a.ts', 'c:/P/src/a.ts', 'src\\a.ts'].map((path) => ({
    path,
    oldText: '',
    newText: 'a\n',
  }));
  const edits = [{ turnId: 't', diffs }];
  const files = changedFiles({ listed: [], sets: [], edits, folder: 'C:\\p', platform: 'win32' });
  expect(files.map(({ name }) => name)).toEqual(['src/a.ts']);
});

test('a path after @ may be typed with backslashes', () => {
  const options = pathOptions(asListed('SRC\\a', 'win32'), ['SRC/a.ts', 'SRC/b.ts'], []);
  expect(options.map(({ path }) => path)).toEqual(['SRC/a.ts']);
  const searches = ['.\\src\\a', '..\\q', 'D:\\x', '\\\\nas\\work'].map((typed) => searchFor(asListed(typed, 'win32')));
  expect(searches).toEqual(['src/a', null, null, null]);
});
