import { expect, test } from 'vitest';
import { commandFromBytes } from '#main/hermes/command-file';

const parse = (head: string, body = 'Look.', encoding: BufferEncoding = 'utf8') =>
  commandFromBytes(Buffer.from(`---\n${head}\n---\n${body}`, encoding), 'x.md');

test.for([
  ['Review: the change', 'Review: the change'],
  ['Yes', 'Yes'],
  ['null', 'null'],
  ['0891', '0891'],
  ['Close issue #12', 'Close issue #12'],
  ['[file] [line]', '[file] [line]'],
  ['{a: b}', '{a: b}'],
  ['*Careful* @home & `away`', '*Careful* @home & `away`'],
  ['- a dash', '- a dash'],
  ['"Quoted" at first', '"Quoted" at first'],
  ['"Say \\"hi\\": twice"', 'Say "hi": twice'],
  ["'It''s here' # a comment", "It's here"],
  ['>\n  Folded\n  lines', 'Folded lines'],
  ['|\n  name: other\n\n  Kept', 'name: other\n\nKept'],
  ['Runs on: and\n  on', 'Runs on: and on'],
])('a description or a hint of %j reads as it does in Scarf', async ([written, read]) => {
  expect(await parse(`name: review\ndescription: ${written}\nargumentHint: ${written}\ntags:\n- a\n- b`)).toEqual({
    name: 'review',
    type: 'template',
    description: read,
    hint: read,
    body: 'Look.',
  });
});

test('comments, blank lines, indentation and unknown keys change nothing', async () => {
  const head = '  # Mine\n  name: review # short\n\n  model: [odd\n  description:Look over\n  argumentHint:';
  expect(await parse(head)).toMatchObject({ name: 'review', description: 'Look over', hint: null });
});

test('what is nested under another key is no field, whatever that key is called', async () => {
  const head = 'name: review\ndescription: Look over\nx-author:\n  name: Ada\nsee also:\n  description: Other';
  expect(await parse(head)).toMatchObject({ name: 'review', description: 'Look over' });
});

test.for<[string, string, BufferEncoding, RegExp]>([
  ['name: cafe\ndescription: Order', 'Un café', 'latin1', /^x\.md is not UTF-8 text\. Save it as UTF-8\.$/],
  ['name: cafe', 'Order', 'utf8', /needs a description/],
  ['name: cafe\ndescription: Order', '\n', 'utf8', /has no prompt/],
])('a broken file says why, and keeps its name: %j %j', async ([head, body, encoding, problem]) => {
  expect(await parse(head, body, encoding)).toEqual({ name: 'cafe', problem: expect.stringMatching(problem) });
});

test('a head that is written as JSON is read', async () => {
  const head = '{\n  "name": "review",\n  "description": "Look: twice",\n  "tags": ["a"]\n}';
  expect(await parse(head)).toMatchObject({ name: 'review', description: 'Look: twice' });
});
