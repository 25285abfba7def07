import { expect, test } from 'vitest';
import { editedConfig, parseYaml } from '#main/hermes/config';
import { installerCommand } from '#main/hermes/setup/installer';
import { planSetup } from '#main/hermes/setup/plan';
import { choiceOfChat } from '#main/hermes/setup/providers';
import { explainTest } from '#main/hermes/setup/test-failures';
import { type ProviderChoice, readAddress, readKey } from '#shared/setup';

async function after(text: string, choice: Partial<ProviderChoice>) {
  const { values } = await parseYaml(text, '');
  const plan = planSetup(values, { provider: 'custom', address: '', key: '', model: 'new', ...choice });
  const edited = await editedConfig({ path: 'config.yaml', text }, plan.edits);
  return { text: edited, values: (await parseYaml(edited, '')).values, variable: plan.keyVariable };
}

const MAIN = `# Mine
model:
  provider: custom # why
  default: old
  base_url: https://a.example/one/v1
  api_key: \${HERMES_CUSTOM_A_EXAMPLE_API_KEY}
  context_length: 70000
approvals: {mode: manual}
`;

const WAYS = {
  plain: (text: string) => text,
  'BOM and CRLF': (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
};

test.for(Object.entries(WAYS))(
  'an endpoint that is left keeps its address and key under a name: %s',
  async ([, saved]) => {
    expect((await after(saved(MAIN), { provider: 'deepseek', key: 'k' })).text).toBe(
      saved(`# Mine
model:
  provider: deepseek # why
  default: new
approvals: {mode: manual}
providers:
  a-example:
    api: "https://a.example/one/v1"
    api_key: "\${HERMES_CUSTOM_A_EXAMPLE_API_KEY}"
    default_model: old
`),
    );
  },
);

test("a known provider's own address is kept too, where its key stands in the file", async () => {
  const text = 'model: {provider: anthropic, base_url: "https://b.example/v1", api_key: only-copy}\n';
  const { values } = await after(text, { provider: 'deepseek', key: 'k' });
  expect(values).toEqual({
    model: { provider: 'deepseek', default: 'new' },
    providers: { 'b-example': { api: 'https://b.example/v1', api_key: 'only-copy' } },
  });
});

test('another endpoint never gets the key of the one before, even on the same host', async () => {
  const address = 'https://a.example/two/v1';
  expect((await after(MAIN, { address })).values.model).toEqual({
    provider: 'custom',
    default: 'new',
    base_url: address,
  });
  const { values, variable } = await after(MAIN, { address, key: 'k' });
  expect(variable).toBe('HERMES_CUSTOM_A_EXAMPLE_2_API_KEY');
  expect(values).toMatchObject({
    model: { api_key: `\${${variable}}` },
    providers: { 'a-example': { api_key: '${HERMES_CUSTOM_A_EXAMPLE_API_KEY}' } },
  });
});

test('at the same endpoint only the model changes, and a new key takes the place of the old', async () => {
  const address = 'https://A.example/one/v1/';
  expect((await after(MAIN, { address })).text).toBe(MAIN.replace('old', 'new'));
  expect((await after(MAIN, { address, key: 'k' })).variable).toBe('HERMES_CUSTOM_A_EXAMPLE_API_KEY');
});

test("a new key also replaces the copy that `hermes model` put in a list, and not another provider's variable", async () => {
  const text = `model: {provider: custom, base_url: 'http://h:1/v1', api_key: '\${OPENAI_API_KEY}'}
custom_providers:
- {name: other, base_url: 'http://h:2/v1', api_key: theirs}
- name: Local
  base_url: http://h:1/v1
  key_env: OPENAI_API_KEY
`;
  const { values, variable } = await after(text, { address: 'http://h:1/v1', key: 'k' });
  expect(variable).toBe('HERMES_CUSTOM_H_1_API_KEY');
  expect(values.custom_providers).toMatchObject([
    { api_key: 'theirs' },
    { api_key: `\${${variable}}`, key_env: variable },
  ]);
  expect((await after(text, { provider: 'custom:other', key: 'k' })).values).toMatchObject({
    model: { provider: 'custom:other' },
    custom_providers: [{ api_key: '${HERMES_CUSTOM_H_2_API_KEY}' }, { key_env: 'OPENAI_API_KEY' }],
  });
});

test.for([
  [
    "the installer's template",
    'model:\n  default: x\n  provider: "auto"\n  base_url: "https://openrouter.ai/api/v1"\n',
  ],
  ['a model that is one word, and an address at the top', 'model: x\nbase_url: http://h/v1\n'],
  ['one line', 'model: {base_url: "http://h/v1", provider: zai, api_mode: codex_responses}'],
] as const)('no old address is left in %s', async ([, text]) => {
  expect((await after(text, { provider: 'deepseek' })).values).toEqual({
    model: { provider: 'deepseek', default: 'new' },
  });
});

test.for(['provider: auto, ', ''])(
  'an address of your own with %j is a custom endpoint, and is kept like one',
  async (provider) => {
    const text = `model: {${provider}default: m, base_url: 'http://h/v1', api_key: mine}\n`;
    const here = { provider: 'custom', address: 'http://h/v1', model: 'm' };
    const { values } = await parseYaml(text, '');
    for (const stored of [{}, { provider: 'openrouter', url: 'http://h/v1' }])
      expect(choiceOfChat(values, 'openrouter:m', stored)).toEqual(here);
    expect((await after(text, here)).values.model).toMatchObject({ provider: 'custom', api_key: 'mine' });
    expect((await after(text, { provider: 'deepseek' })).values.providers).toMatchObject({
      h: { api: 'http://h/v1', api_key: 'mine' },
    });
  },
);

test.for([
  [null, {}, 'custom https://a.example/one/v1 old'],
  ['custom:qwen3:8b', {}, 'custom https://a.example/one/v1 qwen3:8b'],
  ['custom:work:qwen3:8b', {}, 'custom:work  qwen3:8b'],
  ['custom:m', { provider: 'custom', url: 'http://work/v1/' }, 'custom:work  m'],
  ['custom:m', { provider: 'custom', url: 'http://gone/v1' }, 'custom http://gone/v1 m'],
  ['openrouter:m', { provider: 'custom', url: 'http://work/v1' }, 'openrouter  m'],
  ['openrouter:m', { provider: 'openrouter', url: 'https://openrouter.ai/api/v1' }, 'openrouter  m'],
  ['deepseek:chat', {}, 'deepseek  chat'],
] as const)('a chat on %s, stored as %j, needs the key of %s', async ([modelId, stored, expected]) => {
  const { values } = await parseYaml(`${MAIN}providers: {work: {api: 'http://work/v1'}}`, '');
  const { provider, address, model } = choiceOfChat(values, modelId, stored);
  expect(`${provider} ${address} ${model}`).toBe(expected);
});

test("a provider's own address stays while the provider does", async () => {
  const { values } = await after('model: {provider: zai, base_url: "http://h/v1"}', { provider: 'zai', key: 'k' });
  expect(values.model).toMatchObject({ base_url: 'http://h/v1' });
});

test('an address that comes through a merge key is refused, and not left behind', async () => {
  const text = 'shared: &shared {base_url: "http://h/v1"}\nmodel:\n  <<: *shared\n';
  await expect(after(text, { provider: 'deepseek' })).rejects.toThrow('did not remove model.base_url');
});

test.for(['sk-1', ' sk-1\r\n', '\ufeff"sk-1"', 'Bearer sk-1', "export OPENAI_API_KEY='sk-1'"])(
  '%j is read as its key',
  (pasted) => {
    expect(readKey(pasted)).toBe('sk-1');
  },
);

test.for([
  ['sk 1', 'Character 3'],
  ['sk‑1', 'Character 3'],
  ['sk-1\nOTHER=2', 'Character 5'],
  ['${OPENAI_API_KEY}', "a variable's name"],
] as const)('%j is no key', ([pasted, why]) => {
  expect(() => readKey(pasted)).toThrow(why);
});

test('an address is trimmed to where the API starts, and may hold no secret', () => {
  expect(readAddress(' HTTP://Box:8000/v1/chat/completions/ ')).toBe('http://box:8000/v1');
  expect(readAddress('https://h/v1/?api-version=2')).toBe('https://h/v1?api-version=2');
  for (const address of ['', 'localhost:11434', 'file:///v1']) expect(() => readAddress(address)).toThrow('http://');
  for (const address of ['https://me:pw@h/v1', 'https://h/v1?key=1'])
    expect(() => readAddress(address)).toThrow('a password');
});

test.for([
  [null, 'APITimeoutError', '', 'did not answer in time'],
  [400, '', 'API key not valid', 'did not accept the key'],
  [402, '', '', 'out of credit'],
  [429, '', '', 'reached a limit'],
  [404, '', 'The model `m` does not exist', 'does not offer the model m'],
  [200, '', '', "not as a model's API does"],
  [403, '', 'Not in your region', 'The test at h failed'],
] as const)('a test that ends in %s %s %s is told as such', ([status, type, reason, cause]) => {
  expect(explainTest({ address: 'https://h/v1', status, type, reason }, 'm').cause).toContain(cause);
});

test("Windows gets Hermes's installer for PowerShell", () => {
  const { argv } = installerCommand({ platform: 'win32', home: 'C:\\Users\\a' }, { root: 'C:\\hermes' });
  expect([argv[0], argv.at(-1)]).toEqual([
    'powershell.exe',
    'iex (irm https://hermes-agent.nousresearch.com/install.ps1)',
  ]);
});
