import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMANDS } from '#shared/commands';

const KEYS = COMMANDS.flatMap(({ keys }) => keys?.replace('CmdOrCtrl', 'Mod') ?? []);

test('no two commands share their keys', () => {
  const onLinux = KEYS.map((keys) => keys.replace('Mod', 'Ctrl'));
  expect(onLinux.filter((keys, index) => onLinux.indexOf(keys) !== index)).toEqual([]);
});

test('the page of shortcuts has the keys of every command', () => {
  const page = readFileSync(new URL('../../../docs/shortcuts.md', import.meta.url), 'utf8');
  const listed = [...page.matchAll(/^\| (.+?) +\|/gm)].flatMap(([, keys]) => keys!.split(', '));
  expect(KEYS.filter((keys) => !listed.includes(keys))).toEqual([]);
});
