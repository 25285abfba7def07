import { expect, test } from 'vitest';
import type { AgentCommand } from '#shared/chat';
import { commandBeingTyped, isTypedInFull, mayReplace, suggestCommands } from '#shared/command-menu';
import { listCommands, type UserCommand } from '#shared/slash';

const command = (name: string, kind?: AgentCommand['kind'], description = '') => ({
  name,
  kind,
  description,
  hint: null,
});

const ADVERTISED = [
  command('reset'),
  command('preview', 'skill'),
  command('github-code-review', 'skill'),
  command('lint', 'skill', 'Reviews the style'),
  command('reviewer', 'bundle'),
  command('revive', 'terminal'),
  command('cron', 'terminal'),
  command('cron-jobs', 'skill'),
];

const names = (text: string, isPartial?: boolean) =>
  suggestCommands(listCommands(ADVERTISED, []), text, isPartial).map(({ name }) => name);

test('names come before descriptions, and a name that is typed in full comes first', () => {
  expect(names('/REV')).toEqual(['reviewer', 'github-code-review', 'preview', 'revive', 'lint']);
  expect(names('/git-rev')).toEqual(['github-code-review']);
  expect(names('/cron')).toEqual(['cron', 'cron-jobs']);
  expect([names('/style'), names('/style', true)]).toEqual([['lint'], []]);
  expect(names('/')).not.toContain('cron');
});

test('Enter sends a command that is typed in full, also under a name that is not listed', () => {
  expect(names('/compact')).toEqual([]);
  expect(['/Version', '/v', '/ver'].map((word) => isTypedInFull(word, { label: '/version' }))).toEqual([
    true,
    true,
    false,
  ]);
});

test('after a skill, only more skills are offered', () => {
  expect([names('/lint /'), names('/reset /'), names('/lint /rev')]).toEqual([
    ['preview', 'github-code-review', 'cron-jobs'],
    [],
    [],
  ]);
  expect(['/lint /pre', '/lint this /pre', '/usr/bin'].map((text) => commandBeingTyped(text, text.length))).toEqual([
    '/pre',
    undefined,
    undefined,
  ]);
});

test("the user's command wins over a skill and the CLI's, and the agent's own over all", () => {
  const quick = (name: string): UserCommand => ({ name, type: 'exec', description: '', hint: null, body: 'true' });
  const sourceOf = (name: string, advertised = ADVERTISED, users = [quick(name)]) =>
    listCommands(advertised, users).find((known) => known.name === name)?.source;
  expect(['lint', 'cron', 'reset'].map((name) => sourceOf(name))).toEqual(['Quick', 'Quick', 'Hermes']);
  expect([[], [command('reset')], [command('undo')]].map((advertised) => sourceOf('undo', advertised, []))).toEqual([
    undefined,
    'Terminal',
    'Hermes',
  ]);
});

test('a few letters find a command, behind those that have them in a row', () => {
  expect(names('/gcr')).toEqual(['github-code-review']);
  expect(names('/rvwr')).toEqual(['reviewer']);
  expect(names('/rvw').slice(0, 2).sort()).toEqual(['preview', 'reviewer']);
  expect(names('/rest')).toEqual(['restart', 'reset']);
});

test('a description is found without its accents, and inside a run of CJK', () => {
  const commands = listCommands(
    [command('cv', 'skill', 'Écrit un résumé'), command('tr', 'skill', '文章を翻訳する')],
    [],
  );
  const found = (text: string) =>
    suggestCommands(commands, commandBeingTyped(text, text.length)!).map(({ name }) => name);
  expect([found('/ecrit'), found('/翻訳')]).toEqual([['cv'], ['tr']]);
});

test('Enter takes no guess in place of a word that is, or may yet be, a command', () => {
  expect(mayReplace('/compact', '/compact-notes', false)).toBe(false);
  expect([mayReplace('/frk', '/fork', true), mayReplace('/frk', '/fork', false)]).toEqual([false, true]);
  expect([mayReplace('/for', '/fork', true), mayReplace('/v', '/version', true)]).toEqual([true, true]);
});
