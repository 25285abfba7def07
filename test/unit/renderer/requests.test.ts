import { expect, test } from 'vitest';
import { numberOptions } from '#renderer/permissions/option-numbers';
import { outOfView } from '#renderer/permissions/waiting-order';

/** An id tells what its option does: `allow` or `deny`, and `!` for one that lasts. */
const numbered = (ids: string) =>
  numberOptions(
    ids.split(' ').map((id) => ({ id, label: id, allows: id.startsWith('allow'), lasting: id.endsWith('!') })),
  )
    .map(({ id, digit }) => `${digit ?? '-'}:${id}`)
    .join(' ');

test.each([
  ['allow deny', '1:allow 2:deny'],
  ['deny allow', '1:allow 2:deny'],
  ['allow allow-session! allow! deny deny!', '1:allow 2:deny 3:allow-session! 4:allow! 5:deny!'],
  ['allow! deny', '2:deny 3:allow!'],
  ['allow allow! deny!', '1:allow 3:allow! 4:deny!'],
  ['allow! deny-a deny-b allow', '1:allow 2:deny-a 3:deny-b 4:allow!'],
  [
    'allow allow3 allow4 allow5 allow6 allow7 allow8 allow9 allow10 deny',
    /^1:allow 2:deny 3:allow3 .* 9:allow9 -:allow10$/,
  ],
])('the options %s are numbered %s', (ids, shown) => {
  expect(numbered(ids)).toEqual(typeof shown === 'string' ? shown : expect.stringMatching(shown));
});

test.each([
  ['local a', false, ['local b', 'far b', 'far c']],
  ['local b', false, ['far b', 'far c', 'local a']],
  ['local b', true, ['local b', 'far b', 'far c', 'local a']],
  ['local z', false, ['local a', 'local b', 'far b', 'far c']],
])('from %s, covered: %s, the next requests are %j', (from, isCovered, order) => {
  const waiting = ['local a', 'local b', 'local b', 'far b', 'far c'].map((title) => {
    const [id = '', chatId = ''] = title.split(' ');
    return { server: { id, name: id, kind: 'remote' as const }, chatId, title, summary: '' };
  });
  const [serverId = '', chatId = ''] = from.split(' ');
  const titles = outOfView(waiting, { serverId, chatId, isCovered }).map(({ title }) => title);
  expect([...new Set(titles)]).toEqual(order);
});
