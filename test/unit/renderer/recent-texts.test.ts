import { expect, test } from 'vitest';
import { createSplitter } from '#renderer/markdown/blocks';
import { blocksOfText, elementsOfBlock } from '#renderer/markdown/recent-texts';

const drawn = (text: string) => elementsOfBlock(blocksOfText(text, createSplitter())[0]!, false);

test('a reply that is drawn again is parsed once, until many others have been drawn', () => {
  const first = drawn('A **reply**');
  expect(drawn('A **reply**')).toBe(first);

  for (let index = 0; index < 24; index++) drawn(`Reply ${index}`);

  expect(drawn('A **reply**')).not.toBe(first);
  expect(drawn('A **reply**')).toEqual(first);
});

test('a long text is not kept', () => {
  const text = 'word '.repeat(1000);
  expect(drawn(text)).not.toBe(drawn(text));
});
