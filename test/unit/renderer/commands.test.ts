import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shallow } from 'zustand/shallow';
import { createChatStore } from '#renderer/chat/chat-store';
import { steadyView } from '#renderer/commands/steady-view';
import { patchChat } from '#shared/chat-patch';
import { COMMANDS } from '#shared/commands';
import type { Turn } from '#shared/transcript/model';

const KEYS = COMMANDS.flatMap(({ keys, otherKeys }) => [keys, otherKeys]).flatMap(
  (keys) => keys?.replace('CmdOrCtrl', 'Mod') ?? [],
);

test('no two commands share their keys', () => {
  const onLinux = KEYS.map((keys) => keys.replace('Mod', 'Ctrl'));
  expect(onLinux.filter((keys, index) => onLinux.indexOf(keys) !== index)).toEqual([]);
});

test('the page of shortcuts has the keys of every command', () => {
  const page = readFileSync(new URL('../../../docs/shortcuts.md', import.meta.url), 'utf8');
  const listed = [...page.matchAll(/^\| (.+?) +\|/gm)].flatMap(([, keys]) => keys!.split(', '));
  expect(KEYS.filter((keys) => !listed.includes(keys))).toEqual([]);
});

test("the palette's part of a chat changes with a reply's first words and its end, and not with a chunk", () => {
  const open: Turn = { id: 't', prompt: null, parts: [], outcome: { type: 'running' }, startedAt: 0 };
  const started = { ...createChatStore('a', null).getState(), open };
  const first = patchChat(started, { fields: {}, open: { parts: [{ index: 0, part: { type: 'text', text: 'A' } }] } });
  const more = patchChat(first, { fields: {}, open: { parts: [{ index: 0, append: ' word' }] } });
  const ended = patchChat(more, { fields: {}, open: { whole: null } });
  const isSame = [started, more, ended].map((view) => shallow(steadyView(view), steadyView(first)));
  expect(isSame).toEqual([false, true, false]);
});
