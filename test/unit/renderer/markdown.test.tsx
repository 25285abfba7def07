import * as fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { createSplitter } from '#renderer/markdown/blocks';
import { Markdown, MarkdownBlock } from '#renderer/markdown/Markdown';
import { prepare } from '#renderer/markdown/prepare';
import { plainText } from '#shared/plain-text';

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);
const words = (text: string) =>
  html(text)
    .replace(/<[^>]*>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
    .replaceAll('&quot;', '"');

const lines = (count: number) => Array.from({ length: count }, (_, index) => `line ${index}`).join('\n');

const FENCES = [
  ['```\n# not a heading\n\n- nor a list\n```', '# not a heading\n\n- nor a list'],
  ['```text\n**plain**\n```', '**plain**'],
  ['```yaml\n---\na: 1\n```', '---\na: 1'],
  ['````md\n```js\nx\n```\n````', '```js\nx\n```'],
  ['~~~\n```\n~~~', '```'],
  [`\`\`\`\n${lines(130)}\n\`\`\``, lines(130)],
];

test.for(FENCES)('a fence that streams a character at a time ends as code: %#', ([fence, code]) => {
  const text = `Before\n${fence}\nAfter`;
  const split = createSplitter();
  for (let length = 1; length < text.length; length++) split(text.slice(0, length));
  const blocks = split(text);
  expect(blocks.filter((block) => !block.code).map(({ source }) => source.trim())).toEqual(['Before', 'After']);
  expect(blocks[1]!.code!.whole()).toBe(code);
});

const BLOCKS = [
  ...FENCES.map(([fence]) => fence!),
  'A *line*\nand more',
  '# Title',
  'Title\n===',
  '- a\n- b',
  '1. a\n\n   more\n2. b',
  '1. x\n   ```sh\n   ls\n   ```',
  '> quote\n> on',
  '| a | b |\n| - | - |\n| 1 | 2 |',
  '    indented',
  '---',
  'See [it][ref].',
  '[ref]: https://example.com',
  '<div>\nhtml\n</div>',
];

test('any chunking of a reply draws the same blocks as the whole', async () => {
  const document = fc.array(fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom('\n', '\n\n', '\r\n\r\n')), {
    maxLength: 8,
  });
  const property = fc.property(
    document,
    fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
    (parts, sizes) => {
      const text = parts.flat().join('');
      const split = createSplitter();
      for (let length = 0, index = 0; length < text.length; length += sizes[index++ % sizes.length]!)
        split(text.slice(0, length));
      const drawn = (blocks: ReturnType<typeof split>) =>
        blocks.map(({ source, code }) => [source.trimEnd(), code?.language, code?.last]);
      expect(drawn(split(text))).toEqual(drawn(createSplitter()(text)));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 600 });
});

test('settled blocks keep their identity as the text grows, in prose and in one long code block', () => {
  for (const start of ['One\n\nTwo\n\nThree\n\nFour', `\`\`\`\n${lines(200)}`]) {
    const split = createSplitter();
    const before = split(start);
    const after = split(`${start} more`);
    expect(before.length).toBeGreaterThan(3);
    before.slice(0, -1).forEach((block, index) => expect(after[index]).toBe(block));
  }
});

test.for([
  'It costs $5 and then $10.',
  'From $5-$10, or US$7 and A$9.',
  'Set $HOME/$USER and $PATH:$HOME.',
  'Rated $$ or $$$ here.',
  'About ~5 to ~10 ms.',
  'Use Vec<String> & <b>this</b>.',
  '[Note]: important',
  'A claim[^1] here.',
  '[^1]: source',
  'snake_case_name and 2 * 3 * 4',
])('ordinary prose is not mangled: %s', (text) => {
  expect(words(text)).toBe(text);
});

test.for(['$x^2$', 'so \\(a_i\\) is', '$$\nE = mc^2\n$$', '\\[ x \\]'])('math is found in %j', (text) => {
  expect([prepare(text).hasMath, prepare(`\`${text}\``).hasMath]).toEqual([true, false]);
});

test('a link defined further down is resolved', () => {
  expect(html('See [it][ref].\n\nMore.\n\n[ref]: https://example.com')).toContain('href="https://example.com"');
});

test('hostile text makes no script, request or unsafe link', () => {
  const page = html(
    '<script>x()</script>\n\n<img src=x onerror=y()>\n\n[a](javascript:x()) [b](vscode://x) ![c](https://example.com/c.png)',
  );
  expect(page).not.toMatch(/<script|<img|<a /);
});

test.for([
  '>'.repeat(20_000),
  '- '.repeat(20_000),
  '['.repeat(50_000),
  '*a '.repeat(20_000),
  lines(500).replace(/line (\d+)/g, (_all, depth) => `${'  '.repeat(depth)}- a`),
])('absurd nesting is shown as plain text: %#', (text) => {
  expect(html(`${text}x`)).toContain('too deeply nested');
});

test('plain text has no Markdown marks', () => {
  expect(plainText('# Hi\n\n**Bold** [link](https://x.y) `a`\n\n- one\n\n```\ncode\n```')).toBe(
    'Hi\nBold link a\none\nCode block.',
  );
});

test.each(['MEDIA:/tmp/chart.png', 'MEDIA: "/tmp/my chart.png"'])(
  '%s is not opened until its path is whole',
  (media) => {
    const drawOpen = (text: string) => renderToStaticMarkup(<MarkdownBlock block={createSplitter()(text)[0]!} open />);
    for (let length = 1; length < media.length; length++)
      expect(drawOpen(`Here: ${media.slice(0, length)}`)).not.toContain('Save');
    expect(drawOpen(`Here: ${media} and`)).toMatch(/Save (my )?chart\.png/);
  },
);
