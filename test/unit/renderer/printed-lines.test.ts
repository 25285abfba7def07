import { expect, test } from 'vitest';
import { lastLines, withoutRedrawn } from '#renderer/output/printed-lines';

test.for([
  ['one\r\ntwo\r\n', 'one\ntwo\n'],
  ['Fetching\n\r 10%\r 50%\r100%\nDone', 'Fetching\n100%\nDone'],
  ['10%\r50%\r', '50%'],
  ['\u001b[32m50%\r\u001b[0m', '\u001b[32m50%'],
])('%j shows as %j', ([printed, shown]) => {
  expect(withoutRedrawn(printed!)).toBe(shown);
});

test('the last lines are the last that have something on them', () => {
  expect(lastLines('one\ntwo\n1%\r2%\n\u001b[0m\n\n', 2)).toBe('two\n2%');
});
