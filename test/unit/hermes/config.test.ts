import { expect } from 'vitest';
import { diagnoseMcp } from '#main/hermes/mcp-diagnosis';
import { cachedModels, configuredModel, findMismatch } from '#main/hermes/model-config';
import { readUserCommands } from '#main/hermes/user-commands';
import { fillTemplate } from '#main/hermes/scarf';
import { signal, test } from '../../support/unit';

const CONFIG = '.hermes/config.yaml';

const AS_SAVED: Record<string, (text: string) => string> = {
  clean: (text) => text,
  'with a BOM': (text) => `\ufeff${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with quotes': (text) => text.replace(/: (\w[\w ]*)$/gm, ": '$1'"),
  'in other case': (text) => text.replace('exec', 'Exec').replace('name: review', 'Name: Review'),
  'with trailing spaces and no last line end': (text) => text.replaceAll('---\n', '--- \n').trimEnd(),
};

test.for(Object.keys(AS_SAVED))('commands read the same %s', async (way, { world, hermes }) => {
  world.write(CONFIG, AS_SAVED[way]!('quick_commands:\n  up:\n    type: exec\n    command: uptime\n'));
  world.write(
    'project/.scarf/slash-commands/review.md',
    AS_SAVED[way]!('---\nname: review\ndescription: Look it over\nargumentHint: [file]\n---\nReview\n{{argument}}\n'),
  );
  expect(await readUserCommands(hermes, world.project, signal)).toEqual({
    problems: [],
    commands: [
      { name: 'up', type: 'exec', description: 'uptime', hint: null, body: 'uptime' },
      { name: 'review', type: 'template', description: 'Look it over', hint: '[file]', body: 'Review\n{{argument}}' },
    ],
  });
});

test('a broken command is named, and the rest still load', async ({ world, hermes }) => {
  world.write(CONFIG, 'quick_commands:\n  bad: {type: exec}\n  good: {type: alias, target: /version}\n');
  world.write('project/.scarf/slash-commands/bare.md', 'No head');
  world.write('project/.scarf/slash-commands/nameless.md', '---\ndescription: x\n---\n');
  world.write('project/.scarf/slash-commands/wide.md', Buffer.from('\ufeff---\n', 'utf16le'));
  const { commands, problems } = await readUserCommands(hermes, world.project, signal);
  expect(commands.map(({ name }) => name)).toEqual(['good']);
  expect(problems.join('\n')).toMatch(
    /command bad[^]*bare\.md does not start[^]*nameless\.md needs a valid name[^]*wide\.md is not UTF-8/,
  );
});

test('a template takes its argument as text, or its default', () => {
  const command = {
    name: 'x',
    type: 'template' as const,
    description: '',
    hint: null,
    body: '{{argument}}|{{ argument | default: "all" }}',
  };
  expect([fillTemplate(command, ' $& '), fillTemplate(command, '')]).toEqual([
    '<!-- scarf-slash:x -->\n$&|$&',
    '<!-- scarf-slash:x -->\n|all',
  ]);
});

test('"" and "unknown" are no model, and only a real disagreement is a mismatch', () => {
  expect(['', 'Unknown', 'gpt'].map((model) => configuredModel({ model }).model)).toEqual(['', '', 'gpt']);
  const mismatch = (provider: string, more = {}) =>
    findMismatch({ model: { default: 'anthropic/claude', provider, ...more } });
  expect(mismatch('openai')).toMatchObject({
    switchProvider: { provider: 'anthropic' },
    dropPrefix: { model: 'claude', provider: 'openai' },
  });
  for (const provider of ['anthropic', 'openrouter', 'nous', 'custom', 'auto', ''])
    expect(mismatch(provider)).toBeNull();
  expect(mismatch('openai', { base_url: 'http://localhost' })).toBeNull();
});

test("models come from each of Hermes's caches", async ({ world, hermes }) => {
  world.write('.hermes/provider_models_cache.json', '{"a": {"models": ["one"]}}');
  world.write('.hermes/cache/model_catalog.json', '{"providers": {"a": {"models": [{"id": "two"}]}}}');
  world.write('.hermes/models_dev_cache.json', '{"b": {"models": {"three": {}}}}');
  expect(await cachedModels(hermes, signal)).toEqual({ a: ['one', 'two'], b: ['three'] });
});

test('each way that an MCP server fails has its cause, and no secret shows', async ({ world, hermes }) => {
  world.program('bin/npx', 'exit 1');
  world.program('.cargo/bin/hidden-tool', 'exit 0');
  world.write('.hermes/logs/mcp-stderr.log', "===== [t] starting MCP server 'typo' =====\nnpm error code E404\n");
  world.write(
    CONFIG,
    `mcp_servers:
  typo: {command: npx, args: [-y, serverr, --token, hunter2], env: {API: hunter2}}
  hidden: {command: hidden-tool}
  gone: {command: no-such-program}
  far: {url: "https://me:hunter2@mcp.invalid/x?key=hunter2", headers: {Authorization: hunter2}}`,
  );
  const found = await Promise.all(['typo', 'hidden', 'gone', 'far'].map((name) => diagnoseMcp(hermes, name, signal)));
  expect(found.map(({ cause }) => cause)).toEqual([
    'There is no package named `serverr`.',
    '`hidden-tool` is not on the PATH that Hermes gets.',
    '`no-such-program` is not installed where Hermes runs.',
    'Hermes could not reach mcp.invalid.',
  ]);
  expect(JSON.stringify(found)).not.toContain('hunter2');
});
