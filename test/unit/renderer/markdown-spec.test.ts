import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import type { Nodes } from 'mdast';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { describe, expect, test } from 'vitest';
import type { Block } from '#renderer/markdown/blocks';
import { parseMarkdown } from '#shared/markdown/parse';
import { escaped, fromSpec, html, markup, streamed, whole } from '../../support/markdown.tsx';

interface Example {
  markdown: string;
  html: string;
  number: number;
}

const withTabs = (text: string) => text.replaceAll('→', '\t');
const EXAMPLES = (createRequire(import.meta.url)('commonmark-spec').tests as Example[]).map((example) => ({
  ...example,
  markdown: withTabs(example.markdown),
  html: withTabs(example.html),
}));

/** Where we depart from CommonMark, other than by showing raw HTML: what we draw in place of the spec's HTML. */
const DEPARTURES = new Map<number, string>([
  // GFM makes links of bare addresses.
  [602, '<p>&lt;<a href="https://foo.bar/baz">https://foo.bar/baz</a> bim></p>'],
  [606, '<p>&lt;<a href="mailto:foo+@bar.example.com">foo+@bar.example.com</a>></p>'],
  [608, '<p>&lt; <a href="https://foo.bar">https://foo.bar</a> ></p>'],
  [611, '<p><a href="https://example.com">https://example.com</a></p>'],
  [612, '<p><a href="mailto:foo@bar.example.com">foo@bar.example.com</a></p>'],
]);

function rawHtmlIn(node: Nodes, parent?: Nodes): { value: string; isBlock: boolean }[] {
  if (node.type === 'html') return [{ value: node.value, isBlock: /root|blockquote|listItem/.test(parent!.type) }];
  return 'children' in node ? node.children.flatMap((child) => rawHtmlIn(child, node)) : [];
}

/** The spec passes raw HTML through, and we show it. Each piece that we show must be in the spec's HTML, in order. */
function withRawHtmlAsText({ markdown, html: expected, number }: Example): string {
  let done = '';
  let rest = expected;
  for (const { value, isBlock } of rawHtmlIn(parseMarkdown(markdown))) {
    const at = rest.indexOf(value);
    expect(at, `raw HTML of example ${number}`).toBeGreaterThanOrEqual(0);
    done += rest.slice(0, at) + (isBlock ? `<div class="raw-html">${escaped(value)}</div>` : escaped(value));
    rest = rest.slice(at + value.length);
  }
  return done + rest;
}

function expectAsSpec(markdown: string, expected: string) {
  expect(html(whole(markdown))).toBe(fromSpec(expected));
  expect(html(whole(markdown.replaceAll('\n', '\r\n')))).toBe(fromSpec(expected));
  // The last block is also read at each step as one that is still being written, which must not throw.
  expect(html(streamed(markdown, [1], (blocks) => html(blocks.slice(-1), true)))).toBe(fromSpec(expected));
  if (!expected.includes('<img')) expect(fromSpec(markup(whole(markdown)), ['a'])).toBe(fromSpec(expected, ['a']));
}

test('the spec has its 652 examples', () => expect(EXAMPLES).toHaveLength(652));

test.for(EXAMPLES)('CommonMark example $number comes out as the spec says, whole and streamed', (example) => {
  expectAsSpec(example.markdown, DEPARTURES.get(example.number) ?? withRawHtmlAsText(example));
});

const GFM = [
  '| a | b |\n| --- | --- |\n| c | d |',
  'a | b | c\n:-: | --: | :--\nd | e | f',
  '| a\\|b |\n| - |\n| `c\\|d` |\n| **e\\|f** |',
  '| a |\n| - |\n| b |\n> c',
  '| a | b |\n| - | - |\n| c |\nd\n| e | f | g |\n\nh',
  '| a | b |\n| - |\n| c |',
  '| a |\n| - |',
  'Above\n| a |\n| - |\n| b |\n# Below',
  '- a\n\n  | b |\n  | - |\n  | c |',
  '- [ ] a\n- [x] b\n  - [X] c\n  - [y] d',
  '1. [ ] a\n\n2. [x] b',
  '~~a~~ and ~b~, not ~~~c~~~',
  '~~a\n\nb~~',
  'www.example.com, www.example.com/a.b. (www.example.com/q=(a)) www.example.com/a&b;',
  'http://example.com/a_b_c and https://example.com/?q=$a$',
  'a.b-c_d@example.com. a+b@example.com, not a@b- or a@b+c.d',
];

/** The reference is the parser's own HTML for the whole text, which its makers test against GitHub. */
const asGitHub = (markdown: string) =>
  micromark(markdown, { extensions: [gfm()], htmlExtensions: [gfmHtml({ clobberPrefix: '' })] });

test.for(GFM)('GFM comes out as GitHub has it, whole and streamed: %j', (markdown) => {
  expectAsSpec(markdown, asGitHub(markdown));
});

test.for([
  'A[^1] b[^x].\n\nC[^1].\n\n[^x]: Second.\n[^1]: First.',
  '[^a]: Early, with [a link].\n\nText[^a]\n\n```\n[^a]\n```\n\n[a link]: https://example.com',
  'A[^1] `[^2]` b[^3]\n\n[^1]: One[^2]\n\n    More.\n\n[^2]: Two\n[^3]: Three\n[^4]: Unused\n\nAfter',
  '> A[^N]\n>\n> [^n]: Inside\n\n[^n]: Again\n\nNone[^m]',
])('footnotes are numbered across blocks and gathered at the end: %j', (markdown) => {
  const expected = fromSpec(asGitHub(markdown)).replace('<h2>Footnotes</h2>', '<p>Footnotes</p>');
  for (const blocks of [whole(markdown), streamed(markdown)]) {
    expect(html(blocks).replace(/<sup title="[^"]*"/g, '<sup')).toBe(expected);
  }
});

describe('for texts made of pieces at random', () => {
  const PIECES = [...EXAMPLES.map(({ markdown }) => markdown), ...GFM];
  const LINES = [
    ',,word,two words,=,-,---,- a,  b,    c,\td,1. a,2. b,> a,>,# a,| a |,| - |,```,  ```,~~~js,<div>,<!--,-->',
    '$$,  $$,> $$,- $$,x^2,$$x$$,$$ x,x $$,\\[,\\],[a],[a]: /b,[a]:,"c",[b]: word,a[^1],[^1]: a,MEDIA:/a b.png',
  ].flatMap((lines) => lines.split(','));
  const joined = (pieces: string[], maxLength: number) =>
    fc
      .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('\n', '\n', '\n\n', '\r\n')), {
        maxLength,
        size: 'max',
      })
      .map((parts) => parts.flat().join(''));
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const options = { seed: 7, numRuns: Number(process.env.MARKDOWN_RUNS ?? 150) };
  const sources = (blocks: readonly Block[]) => blocks.map(({ source }) => source);

  test.for([joined(PIECES, 5), joined(LINES, 12)])('any chunking ends in the same page as the whole: %#', (texts) => {
    const property = fc.property(texts, sizes, (text, chunks) => {
      const [some, all] = [streamed(text, chunks), whole(text)];
      expect([sources(some), html(some)]).toEqual([sources(all), html(all)]);
    });
    return fc.assert(property, options);
  });

  test.for([
    ['', ['- ', '- ', ' - ', '- [x] ', '  - ', '  ', '\n- ', '-\n  ', '- ```\n  - a\n\n  ```\n  ', '- > [!TIP]\n  > ']],
    ['7. a\n', ['1. ', '1. ', '12. ', '   - ', '1. $$\n   x\n   $$\n   ', '1. [b]: /c\n   [b] ']],
    ['Above\n| a | b |\n| -: | - |\n', ['| ', '| a | ', 'a | b | ', '']],
  ] as const)('a long list or table, parsed in runs, is the same as in one parse: %#', async ([start, marks]) => {
    const lines = fc.array(fc.constantFrom(...marks), { minLength: 30, maxLength: 60 });
    const ends = fc.constantFrom('', '\nAfter', '$$\nx\n$$', '```\na', '* * *');
    let inRuns = 0;
    const property = fc.property(lines, ends, sizes, (starts, end, chunks) => {
      const text = start + starts.map((mark, index) => `${mark}some **words** on line ${index}\n`).join('') + end;
      const blocks = streamed(
        text,
        chunks.map((size) => size * 7),
      );
      inRuns += Number(blocks.some(({ runs }) => runs));
      expect([html(blocks), html(whole(text))]).toEqual(Array(2).fill(html([{ source: text }])));
      expect(sources(blocks)).toEqual(sources(whole(text)));
    });
    await fc.assert(property, { ...options, numRuns: Math.ceil(options.numRuns / 15) });
    expect(inRuns).toBeGreaterThan(5);
  });

  test('the blocks, each parsed alone, make the same page as one parse of it all', () => {
    // One block with no scope has no footer, and hides a definition that reads as a sentence.
    const lines = LINES.filter((line) => !['a[^1]', '[b]: word', '[a]:'].includes(line));
    const property = fc.property(joined(lines, 12), (text) => {
      // One parse gets these wrong: a list just after indented code.
      fc.pre(!/(?: {4}c|\td)\s+(?:2\.|-\s)/.test(text));
      expect(html(whole(text))).toBe(html([{ source: text.replaceAll('\r', '') }]));
    });
    return fc.assert(property, options);
  });
});
