import * as fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect } from 'vitest';
import { readStoredPrompt } from '#main/hermes/stored-prompt';
import { trayLabel } from '#renderer/comments/tray-label';
import { boundedQuote, numberedQuote } from '#shared/comments';
import { toMarkdown } from '#shared/transcript/to-markdown';
import { wordingOf } from '#shared/wording';
import { comment } from '../../support/comments';
import { signal, test } from '../../support/unit';

const note = { type: 'undo-note', id: 'n', text: 'The user undid:\n\n- a [1].txt]\n\n- b.txt' } as const;

test('a comment follows the words, with its path, lines, side and quote, and an empty one is left out', () => {
  const old = comment(' Why did these go?\n', { path: 'src/a b.js', side: 'before', from: 7, to: 9, quote: 'a\n\nc' });
  expect(wordingOf({ text: 'Two things', attachments: [comment('Lower case'), comment(' \n'), old] })).toBe(
    [
      'Two things',
      'Comment on `notes.txt`, line 2 (after the change):\n```\n2| BETA\n```\nLower case',
      'Comment on `src/a b.js`, lines 7-9 (before the change):\n```\n7| a\n8| \n9| c\n```\nWhy did these go?',
    ].join('\n\n'),
  );
});

test('whatever a file holds or is called stays inside its quote, and is not read as a message of Hermes', async () => {
  const pieces = ['`', '```', '~~~', '\n', '\n\n', '\r', '\r\n', '# a', ' ', '[ASYNC DELEGATION ', '[IMPORTANT: The "'];
  const text = fc.array(fc.constantFrom(...pieces)).map((picked) => picked.join(''));
  await fc.assert(
    fc.property(text, text, (name, lines) => {
      const place = { from: 1, to: lines.split('\n').length, quote: lines };
      const attachments = [comment('Mine', { ...place, path: `a${name}b`, quote: boundedQuote(place) })];
      const wording = wordingOf({ text: '', attachments });
      expect(fromMarkdown(wording).children.map(({ type }) => type)).toEqual(['paragraph', 'code', 'paragraph']);
      expect(readStoredPrompt(wording)).toEqual({ text: wording });
    }),
    { numRuns: 500 },
  );
});

test('a quote is bounded, says where it was cut, and splits no character', () => {
  const place = { from: 11, to: 5010, quote: `x${'🚀'.repeat(9000)}\r\n`.repeat(5000) };
  const lines = numberedQuote(comment('', { ...place, quote: boundedQuote(place) })).split('\n');
  expect(lines).toHaveLength(41);
  expect(lines.slice(-2)).toEqual([`50| x${'🚀'.repeat(149)}…`, '… and on to line 5010']);
  expect(boundedQuote({ from: 1, to: 2, quote: 'a\r\nb\r\n' })).toBe('a\nb');
});

test('an undo note goes first, and is no part of the words that are read back from a row', () => {
  const wording = wordingOf({ text: 'Try [again]\n\nplease', attachments: [note] });
  expect(wording.indexOf(note.text)).toBeLessThan(wording.indexOf('Try'));
  expect(readStoredPrompt(wording)).toEqual({ text: 'Try [again]\n\nplease', sentAs: wording });
  expect(readStoredPrompt(`Unanswered\n\n${wording}\n\n${wording}`)?.text).toBe(
    'Unanswered\n\nTry [again]\n\nplease\n\nTry [again]\n\nplease',
  );
});

test('a chat that opens with an undo note is listed by the words after it', async ({ world, hermes }) => {
  world.seed('s', [wordingOf({ text: 'Try again', attachments: [note] }), 'Done']);
  expect(await (await hermes.history()).chat('s', signal)).toMatchObject({ title: 'Try again' });
});

test('an export has the comments and the undo note', () => {
  const prompt = { text: 'Again', attachments: [{ ...note, text: 'a.txt' }, comment('Lower case')] };
  expect(toMarkdown([{ id: 't', prompt, parts: [], outcome: { type: 'done' }, startedAt: 0 }])).toBe(
    '## You\n\nAgain\n\n> Hermes was told what you undid: a.txt\n\nComment on `notes.txt`, line 2 (after the change):\n```\n2| BETA\n```\nLower case\n',
  );
});

test.for([
  [['src/index.js'], '1 comment on index.js goes'],
  [['a.js', 'a.js'], '2 comments on a.js go'],
  [['a/index.js', 'b/index.js', 'b/index.js'], '3 comments on 2 files go'],
] as const)('the tray counts the comments on %j', ([paths, start]) => {
  expect(trayLabel(paths.map((path) => ({ path })))).toBe(`${start} with your next message`);
});
