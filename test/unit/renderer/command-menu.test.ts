import { expect, test } from 'vitest';
import type { AgentCommand } from '#shared/chat';
import { commandBeingTyped, isTypedInFull, suggestCommands } from '#shared/command-menu';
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
