import type { MenuItemConstructorOptions as Item } from 'electron';
import { expect, test } from 'vitest';
import { menuTemplate } from '#main/desktop/menu-template';
import { COMMANDS } from '#shared/commands';
import type { Platform } from '#shared/platform';

const PLATFORMS: Platform[] = ['linux', 'darwin', 'win32'];

const menusOn = (platform: Platform) => menuTemplate(platform, () => undefined, true);
const itemsOf = ({ submenu }: Item) => (Array.isArray(submenu) ? submenu : []);
const nameOf = ({ id, role, label }: Item) => id ?? role ?? label;
const menuWith = (platform: Platform, name: string) =>
  menusOn(platform)
    .filter((menu) => itemsOf(menu).map(nameOf).includes(name))
    .map(nameOf);

test.each(PLATFORMS)('on %s, each command is in one menu', (platform) => {
  expect(COMMANDS.filter(({ id }) => menuWith(platform, id).length !== 1)).toEqual([]);
});

test('a Mac has an app menu with Settings and Quit, and a Window menu', () => {
  expect(menusOn('darwin').map(nameOf)).toEqual(['appMenu', '&File', '&Edit', '&View', '&Chat', 'windowMenu', 'help']);
  expect(['settings', 'quit', 'close'].flatMap((name) => menuWith('darwin', name))).toEqual([
    'appMenu',
    'appMenu',
    '&File',
  ]);
});

test.each(['linux', 'win32'] as const)('on %s, File has Settings and Quit', (platform) => {
  expect(menusOn(platform).map(nameOf)).toEqual(['&File', '&Edit', '&View', '&Chat', 'help']);
  expect(['settings', 'quit'].flatMap((name) => menuWith(platform, name))).toEqual(['&File', '&File']);
});

test.each(PLATFORMS)('on %s, the menu takes the keys for copy and paste only if the page needs it to', (platform) => {
  const editing = menusOn(platform)
    .flatMap(itemsOf)
    .filter(({ role }) => role === 'copy' || role === 'paste');
  expect(editing.map(({ registerAccelerator }) => registerAccelerator)).toEqual(Array(2).fill(platform === 'darwin'));
});
