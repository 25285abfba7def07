import { isValidElement, type ReactElement, type ReactNode } from 'react';
import { describe, expect, test } from 'vitest';
import { createSplitter } from '#renderer/markdown/blocks';
import { directionOf } from '#renderer/markdown/direction';
import { elementsOf } from '#renderer/markdown/elements';
import { Prose } from '#renderer/markdown/Prose';
import { plainText } from '#shared/plain-text';
import { escaped, fromSpec, html, markup, streamed, whole } from '../../support/markdown.tsx';

/** What a text draws, which must be the same whole and streamed. */
function drawn(text: string) {
  const result = html(whole(text));
  expect(html(streamed(text, [1], (blocks) => html(blocks, true)))).toBe(result);
  return result;
}

const drawnOpen = (text: string) => html(whole(text), true);
const paragraph = (text: string) => `<p>${escaped(text)}</p>`;
const formula = (layout: string, tex: string) => `<tex-formula layout="${layout}" tex="${escaped(tex)}">`;
const media = (path: string) => `<media-file path="${path}">`;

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

test('settled blocks keep their identity as the text grows, in prose and in one long code block', () => {
  for (const start of [
    'One\n\nTwo\n\nThree\n\nFour',
    `\`\`\`\n${lines(200)}`,
    '[a] b[^1]\n\n[a]: /a\n\n[^1]: c\n\nTwo\n\nThree[^1]\n\nFour',
  ]) {
    const split = createSplitter();
    const before = split(start);
    const after = split(`${start} more`);
    expect(before.length).toBeGreaterThan(3);
    before.slice(0, -1).forEach((block, index) => expect(after[index]).toBe(block));
    split(`${start} more`).forEach((block, index) => expect(block).toBe(after[index]));
  }
});

test.for([
  ['', '- item'],
  ['| a |\n| - |\n', '| row'],
] as const)('only the end of a long list or table is parsed again as it grows: %#', ([head, mark]) => {
  const split = createSplitter();
  const text = head + lines(500).replaceAll('line', mark);
  const before = split(text)[0]!.runs!;
  const after = split(`${text}\n${mark} more`)[0]!.runs!;
  before.slice(0, -1).forEach((run, index) => expect(after[index]).toBe(run));
  expect(after.at(-1)!.source.length).toBeLessThan(400);
});

/** The items or rows among what React is given. */
function itemsIn(node: ReactNode): ReactElement[] {
  if (Array.isArray(node)) return node.flatMap(itemsIn);
  if (!isValidElement<{ children?: ReactNode }>(node)) return [];
  return node.type === 'li' || node.type === 'tr' ? [node] : itemsIn(node.props.children);
}

test.for([
  ['', '- item'],
  ['| a |\n| - |\n', '| row'],
] as const)('React is given only the end of a long list or table anew as it grows: %#', ([head, mark]) => {
  const split = createSplitter();
  const text = head + lines(500).replaceAll('line', mark);
  const drawItems = (text: string) => itemsIn(Prose({ tree: elementsOf(split(text)[0]!, true) }));
  const before = new Set(drawItems(text));
  const after = drawItems(`${text}\n${mark} more`);
  expect(after.length).toBeGreaterThan(500);
  expect(after.filter((item) => !before.has(item)).length).toBeLessThan(40);
});

test('an empty line late in a long list puts its first items in paragraphs too', () => {
  const text = `${lines(200).replaceAll('line', '- item')}\n\n- apart`;
  const page = html(streamed(text, [50], (blocks) => html(blocks, true)));
  expect(page).toContain('<li><p>item 0</p></li>');
  expect(page).toBe(html(whole(text)));
});

test('a long text is cut at the same places whole and streamed', () => {
  const list = lines(400).replaceAll('line', '- item');
  const text = `${`Words.\n\n${list}\n\n$$\na\n=\nb\n$$\n\n\`\`\`\n${lines(90)}\n\`\`\`\n`.repeat(3)}End`;
  const sources = whole(text).map(({ source }) => source);
  expect(sources.filter((source) => source.trim() === list)).toHaveLength(3);
  expect(streamed(text, [701, 1303]).map(({ source }) => source)).toEqual(sources);
});

test('a byte order mark and old line endings change nothing', () => {
  expect(drawn('\uFEFF# A\r\r$x$ b\r\n\r\n```\r\nc\r\n```')).toBe(drawn('# A\n\n$x$ b\n\n```\nc\n```'));
});

test.for([
  'It costs $5 and then $10.',
  'From $5-$10, or US$7 and A$9.',
  'Pay $5 now or later 10$.',
  '价格是$5，另一个是10$。',
  'Set $HOME/$USER and $PATH:$HOME.',
  'Rated $$ or $$$ here, and $$ or $$ there.',
  '$$ is the id of the shell, as in echo $$',
  'About ~5 to ~10 ms, 20~25 or 30~35, (~$5) (~$9), PATH=~/a:~/b.',
  'Use Vec<String> & <b>this</b>.',
  '[Note]: important',
  '[注意]: 请先保存文件。',
  'A claim[^1] here.',
  'snake_case_name and 2 * 3 * 4',
  'Social media: "a fad", and media: /news too.',
  'MEDIA: is the keyword.',
  '{"result": "MEDIA:/tmp/old.png"}',
])('ordinary prose is not mangled: %s', (text) => {
  expect(drawn(text)).toBe(paragraph(text));
});

describe('formulas', () => {
  const SQUARE = '(a+b)^2\n=\na^2+2ab+b^2';

  test.for([
    SQUARE,
    'a\n-\nb',
    'a\n- b\n+ c\n> d\n# e\n1. f',
    'a_1 * b_2 * c \\\\\n    \\{d\\} \\\\[2pt]\n---',
    '\\begin{aligned}\na &= b\n\nc &= d\n\\end{aligned}',
  ])('the lines of one are not read as Markdown: %j', (tex) => {
    const expected = formula('block', tex);
    for (const [start, end] of [
      ['$$', '$$'],
      ['\\[', '\\]'],
    ]) {
      const text = `${start}\n${tex}\n${end}`;
      expect(drawn(text)).toBe(expected);
      expect(drawn(`So:\n${text}\nThen`)).toBe(`<p>So:</p>${expected}<p>Then</p>`);
      expect(drawn(text.replace(/^/gm, '> '))).toBe(`<blockquote>${expected}</blockquote>`);
      expect(drawn(`- ${text.replaceAll('\n', '\n  ')}`)).toBe(`<ul><li>${expected}</li></ul>`);
    }
  });

  test.for([
    [`$$${SQUARE}$$`, formula('block', SQUARE)],
    ['- $$\n\tx\n\t$$', `<ul><li>${formula('block', 'x')}</li></ul>`],
    [`So $$\n${SQUARE}\n$$ holds`, `<p>So ${formula('block', SQUARE)} holds</p>`],
    [`\\[\n${SQUARE}\n\\] holds`, `<p>${formula('block', SQUARE)} holds</p>`],
    [`$$\n${SQUARE}\n$$ (1)`, `<p>${formula('block', SQUARE)} (1)</p>`],
    ['> So $$\n> a\n> -\n> b\n> $$', `<blockquote><p>So ${formula('block', 'a\n-\nb')}</p></blockquote>`],
    ['- So $$\n  a\n  =\n  b\n  $$\n- c', `<ul><li>So ${formula('block', 'a\n=\nb')}</li><li>c</li></ul>`],
    [
      'So $$\na\n$$\n\nwith a = 1:\n\n$$\nb\n$$',
      `<p>So ${formula('block', 'a')}</p><p>with a = 1:</p>${formula('block', 'b')}`,
    ],
    ['Rated $$\n===\nWhat $$ means\n---', '<h1>Rated $$</h1><h2>What $$ means</h2>'],
    ['$$x$$.', formula('block', 'x.')],
    ['\\[ x \\]', formula('block', 'x')],
    ['$x^2$', `<p>${formula('inline', 'x^2')}</p>`],
    ['是$a_1*b_2*c$的', `<p>是${formula('inline', 'a_1*b_2*c')}的</p>`],
    ['so \\(a_i\\), \\(n\\)', `<p>so ${formula('inline', 'a_i')}, ${formula('inline', 'n')}</p>`],
    ['so $$ a $$ is', `<p>so ${formula('inline', 'a')} is</p>`],
    ['so \\[a^2\\] is', `<p>so ${formula('block', 'a^2')} is</p>`],
    ['$\\$5 + x$', `<p>${formula('inline', '\\$5 + x')}</p>`],
    ['1. So\n   $$\nx^2\n   $$', `<ol><li>So\n${formula('block', 'x^2')}</li></ol>`],
    ['$5 and `a$` b', '<p>$5 and <code>a$</code> b</p>'],
    ['**$5** **10$**', '<p><strong>$5</strong> <strong>10$</strong></p>'],
    ['$$\n\nSome words.\n\n$$\nx\n$$', `<p>$$</p><p>Some words.</p>${formula('block', 'x')}`],
    ['$$\n\n# Never closed', '<p>$$</p><h1>Never closed</h1>'],
  ] as const)('%j', ([text, expected]) => expect(drawn(text)).toBe(expected));

  test('one that is being written is never drawn as a heading', () => {
    const text = `$$\n${SQUARE}\n$$`;
    for (let length = 2; length < text.length; length++) {
      expect(drawnOpen(text.slice(0, length))).toBe('<tex-formula layout="block">');
    }
  });
});

test.for([
  '\\[1\\]',
  'See \\[1, 2\\] and \\[TODO\\] \\[x\\] \\[ \\] \\[my\\_var\\] \\[^1\\] a\\[i\\] \\[C++\\].',
  'It is \\(optional\\), for file\\(s\\) \\(see the notes\\).',
  '\\$x\\$ and \\$\\$',
  'snake\\_case\\_name at example\\.com, 1\\. \\*b\\*, Q:\\_\\_\\_',
  'C:\\\\Users\\\\me\\\\.ssh and \\\\\\\\nas\\\\share',
  '\\[!NOTE] and \\<br>',
])('ordinary escapes come out as the spec says: %s', (text) => {
  expect(drawn(text)).toBe(paragraph(text.replace(/\\(.)/g, '$1')));
});

describe('code', () => {
  const LINES = ['grep "[^a]" $HOME/list', '[a]: b', '$x$ \\(y\\) MEDIA:/a.png', '**a [b](c', 'a<br>b C:\\.d 1~2'];

  test.for(LINES)('is never altered, even while it is being written: %s', (line) => {
    for (const [start, end] of [
      ['    ', ''],
      ['\t', ''],
      ['```\n', '\n```'],
      ['- a\n\n      ', ''],
      ['> ~~~\n> ', ''],
    ]) {
      expect(drawn(start + line + end)).toContain(`<pre>${escaped(line)}</pre>`);
      for (let length = 1; length <= line.length; length++) {
        const part = line.slice(0, length);
        expect(fromSpec(markup(whole(start + part), true))).toContain(`<pre>${escaped(part)}</pre>`);
      }
    }
    expect(drawn(`\`${line}\``)).toBe(`<p><code>${escaped(line)}</code></p>`);
    expect(drawnOpen(`\`${line}`)).toBe(`<p><code>${escaped(line)}</code></p>`);
  });
});

test('indented code after a list is one block, and a list after it is one list', () => {
  expect(drawn('    a\n2. b\n\n   c')).toBe('<pre>a</pre><ol start="2"><li><p>b</p><p>c</p></li></ol>');
  expect(drawn(' 1.  a\n\n    b\n    c')).toBe('<ol><li>a</li></ol><pre>b⏎c</pre>');
});

describe('a Windows path', () => {
  test.for([
    'D:\\work\\.cache\\_old',
    '\\\\nas\\share',
    '\\\\192.168.1.5\\c$\\_old\\(new)\\#1',
    '\\\\?\\C:\\a\\.b',
    '\\\\wsl$\\Ubuntu\\home\\.config',
    'C:\\Program Files (x86)\\My App\\_data\\.env',
    'D:\\my old work\\.cache',
    'c:\\$Recycle.Bin\\$x',
    'C:\\pkg\\__pycache__\\__init__.py',
    'C:\\logs\\*.log',
    'C:\\用户\\.配置',
    'C:\\Users\\<your name>\\.ssh\\config',
    'C:\\Users\\[name]\\.ssh',
    '%APPDATA%\\.config',
    '..\\..\\.git',
    '.\\.venv\\Scripts',
    'src\\_old\\main.py',
  ])('is as written: %s', (path) => {
    for (const text of [path, `In ${path} and ${path}.`, `在${path}里`, `("${path}")`]) {
      expect(drawn(text)).toBe(paragraph(text));
    }
    expect(drawn(`**${path}** \\*a\\*`)).toBe(`<p><strong>${escaped(path)}</strong> *a*</p>`);
    expect(drawn(`| a | b |\n|-|-|\n|${path}|c|`)).toContain(`<td>${escaped(path)}</td><td>c</td>`);
  });

  test('keeps its last backslash, and is whole in a link', () => {
    expect(drawn('(C:\\a\\) or **D:\\b\\**, or C:\\.')).toBe('<p>(C:\\a\\) or <strong>D:\\b\\</strong>, or C:\\.</p>');
    expect(drawn('[a](D:\\b\\.c\\_d.txt)')).toBe('<p><a href="D:%5Cb%5C.c%5C_d.txt">a</a></p>');
  });
});

test.for([
  ['**提示：**先保存文件。', '<strong>提示：</strong>先保存文件。'],
  ['これは**「重要」**です', 'これは<strong>「重要」</strong>です'],
  ['**스크립트(script)**는', '<strong>스크립트(script)</strong>는'],
  ['*注意。*然后~~删除。~~再', '<em>注意。</em>然后<del>删除。</del>再'],
] as const)('CJK punctuation ends emphasis as a space would: %s', ([text, expected]) => {
  expect(drawn(text)).toBe(`<p>${expected}</p>`);
});

test.for(['<br>', '<br/>', '<BR />'])('%s breaks a line, and no other tag is obeyed', (tag) => {
  expect(drawn(`| a |\n| - |\n| wash${tag}dry |`)).toContain('<td>wash<br>dry</td>');
  expect(drawn(`a${tag}\nb\n\n${tag}`)).toBe('<p>a<br>b</p><p><br></p>');
  expect(drawn(`a<br onclick="x()">\n\n<p>${tag}</p>`)).toBe(
    `${paragraph('a<br onclick="x()">')}<div>${escaped(`<p>${tag}</p>`)}</div>`,
  );
});

test.for([
  ['> [!WARNING]\n> Hot *now*', '<blockquote dataAlert="warning"><p>Warning</p><p>Hot <em>now</em></p></blockquote>'],
  ['> [!tip]  \n> **a**', '<blockquote dataAlert="tip"><p>Tip</p><p><strong>a</strong></p></blockquote>'],
  ['> [!NOTE]\n> - a', '<blockquote dataAlert="note"><p>Note</p><ul><li>a</li></ul></blockquote>'],
  ['> [!CAUTION] a', '<blockquote dataAlert="caution"><p>Caution</p><p>a</p></blockquote>'],
  ['> \\[!NOTE]', '<blockquote><p>[!NOTE]</p></blockquote>'],
  ['> [!OTHER]', '<blockquote><p>[!OTHER]</p></blockquote>'],
] as const)('a quote is an alert by its first word: %j', ([text, expected]) => expect(drawn(text)).toBe(expected));

describe('direction', () => {
  const PERSIAN = 'Docker یک ابزار است';

  test.for([
    [PERSIAN, 'rtl'],
    ['Kubernetes چیست؟', 'rtl'],
    ['`npm run build --watch` را بزنید', 'rtl'],
    ['https://example.com/a/long/path ראו', 'rtl'],
    ['سلام means hello in Persian', 'ltr'],
    ['سلام 是你好的意思', 'ltr'],
    ['12 + 3', undefined],
  ] as const)('of %s is %s', ([text, direction]) => expect(directionOf(text)).toBe(direction));

  test.for([
    ['', 'p'],
    ['###### ', 'h6'],
    ['- ', 'ul'],
    ['1. ', 'li'],
    ['> ', 'blockquote'],
    ['> [!NOTE]\n> ', 'blockquote'],
    ['| a |\n| - |\n| ', 'td'],
    ['`one two three four five six` ', 'p'],
  ] as const)('goes by the main script after %j', ([start, tag]) => {
    expect(markup(whole(start + PERSIAN))).toContain(`<${tag} dir="rtl"`);
    expect(markup(whole(`${start}سلام means hello in Persian`))).toContain(`<${tag} dir="ltr"`);
  });
});

describe('a MEDIA tag', () => {
  test.for([
    ['MEDIA:/a/Site Plans/north wing.png', media('/a/Site Plans/north wing.png')],
    ['MEDIA:C:/a/b.png', media('C:/a/b.png')],
    ['MEDIA: D:\\My Work\\.out\\_b.PDF, then', `${media('D:\\My Work\\.out\\_b.PDF')}, then`],
    ['media:~/a.tar.gz and b.txt', `${media('~/a.tar.gz')} and b.txt`],
    ['MEDIA:\n/a/__b__ 100% #1 $c$.csv.', media('/a/__b__ 100% #1 $c$.csv')],
    ['MEDIA:"a b" MEDIA:\'/c d\' MEDIA:`/e f`', `${media('a b')} ${media('/c d')} ${media('/e f')}`],
    ['**MEDIA:/a.pdf** (_MEDIA:/b.pdf_)', `<strong>${media('/a.pdf')}</strong> (<em>${media('/b.pdf')}</em>)`],
    ['MEDIA:/a.pngMEDIA:/b.png', media('/a.png') + media('/b.png')],
    ['MEDIA:/a/Caddyfile; MEDIA:/b.py is it', `${media('/a/Caddyfile')}; ${media('/b.py')} is it`],
    ['[[audio_as_voice]]\nMEDIA:/a.ogg[[as_document]]', media('/a.ogg')],
  ] as const)('takes what Hermes takes: %j', ([text, expected]) => expect(drawn(text)).toBe(`<p>${expected}</p>`));

  test('is an example in a quote or in code', () => {
    expect(drawn('> MEDIA:/a.png\n\n`MEDIA:/a.png`')).not.toContain('media-file');
    expect(fromSpec(markup(whole('`MEDIA: "/a.png"`')))).toBe('<p><code>MEDIA: "/a.png"</code></p>');
  });

  test.for(['MEDIA:/tmp/my chart.png', 'MEDIA: "/tmp/my chart.png"'])('is not opened until it is whole: %s', (tag) => {
    for (let length = 'MEDIA:'.length; length < tag.length; length++) {
      expect(drawnOpen(`Here: ${tag.slice(0, length)}`)).toBe('<p>Here: </p>');
    }
    expect(drawnOpen(`Here: ${tag} and`)).toBe(`<p>Here: ${media('/tmp/my chart.png')} and</p>`);
  });
});

test('what may be a path in a sentence is offered as a link, but not inside one', () => {
  const page = markup(whole('See /a/b.txt:2, ~/c.md, (src/d.ts) e.py:3 and C:\\f\\.g. [/h/i](https://example.com/j)'));
  expect(Array.from(page.matchAll(/<span>([^<]*)/g), ([, path]) => path)).toEqual([
    '/a/b.txt:2',
    '~/c.md',
    'src/d.ts',
    'e.py:3',
    'C:\\f\\.g',
  ]);
});

test.for([
  ['a **b c', '<p>a <strong>b c</strong></p>'],
  ['a **b `c`*', '<p>a <strong>b <code>c</code></strong></p>'],
  ['- a *b', '<ul><li>a <em>b</em></li></ul>'],
  ['是~~旧', '<p>是<del>旧</del></p>'],
  ['a [b](https://exa', '<p>a b</p>'],
  ['a ![b](/tmp/c', '<p>a </p>'],
  ['Steps:\n-', '<p>Steps:</p>'],
  ['2 * 3, a*b, *.txt, a[0', '<p>2 * 3, a*b, *.txt, a[0</p>'],
  ['\\*a', '<p>*a</p>'],
] as const)('unfinished marks are closed for now: %j', ([text, expected]) => expect(drawnOpen(text)).toBe(expected));

test('hostile text makes no script, request or unsafe link', () => {
  const text =
    '<script>x()</script>\n\n<img src=x onerror=y()>\n\n[a](javascript:x()) [b](vscode://x) ![c](https://example.com/c.png) [d]\n\n[d]: javascript:x()';
  expect(markup(whole(text))).not.toMatch(/<script|<img|<a /);
});

test.for([
  '>'.repeat(20_000),
  '- '.repeat(20_000),
  '[^a]: '.repeat(5000),
  '['.repeat(50_000),
  '*a '.repeat(20_000),
  lines(500).replace(/line (\d+)/g, (_all, depth) => `${'  '.repeat(depth)}- a`),
  lines(20_000),
])('absurd nesting or length is shown as plain text, and what follows is formatted: %#', (text) => {
  const page = markup(whole(`${text}x\n\n# After`));
  expect(page).toContain('too deeply nested');
  expect(page).toContain('After</h1>');
});

test.for(['_', '*'])('a blank or a banner made of %s in a long paragraph is drawn at once', (mark) => {
  const text = `Name: ${mark.repeat(80)} ${'and more '.repeat(100)}words`;
  expect(fromSpec(markup(whole(text)))).toBe(paragraph(text));
});

test('plain text has no Markdown marks', () => {
  expect(plainText('# Hi\n\n**Bold** [link](https://x.y) `a`\n\n- one\n\n```\ncode\n```')).toBe(
    'Hi\nBold link a\none\nCode block.',
  );
  expect(plainText('> [!TIP]\n> **提示：**看 D:\\a\\.b &amp; $x^2$\n\n| a<br>b | c |\n|-|-|\n\nMEDIA:/d/e f.png')).toBe(
    'Tip\n提示：看 D:\\a\\.b & x^2\na\nb, c\ne f.png',
  );
});
