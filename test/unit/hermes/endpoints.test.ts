import { expect, test } from 'vitest';
import { endpointAtRisk, planSwitch } from '#main/hermes/endpoints';

const [MAIN, WORK, GONE] = ['https://main.test/v1', 'https://work.test/v1', 'https://gone.test/v1'];

const providers = { Work: { name: 'Work Box', base_url: `${WORK}/` } };

const CONFIGS = {
  'a main endpoint': { model: { provider: 'custom', base_url: `${MAIN}?version=1` }, providers },
  'a named default': { model: { provider: 'Work Box' }, providers },
  'the older list': { model: { provider: 'anthropic' }, custom_providers: [{ name: 'Work', base_url: WORK }] },
  'a disabled endpoint': { model: { provider: 'ollama' }, providers: { work: { api: WORK, enabled: false } } },
  'two paths on one host': { model: { provider: 'custom', base_url: `${WORK}/main` }, providers },
  'no provider': { model: { base_url: MAIN } },
  OpenRouter: { model: { provider: 'auto', base_url: 'https://openrouter.ai/api/v1' } },
};

const at = (url: string, provider = 'custom') => ({ url, provider });

test.for([
  ['a main endpoint', at(MAIN), undefined],
  ['a main endpoint', {}, undefined],
  ['a main endpoint', at(WORK), 'work'],
  ['a main endpoint', at(GONE), null],
  ['a main endpoint', at('https://api.anthropic.com', 'anthropic'), undefined],
  ['a main endpoint', at('https://mirror.test', 'openrouter'), undefined],
  ['a named default', {}, 'work'],
  ['the older list', at(WORK), 'work'],
  ['the older list', {}, undefined],
  ['a disabled endpoint', at(WORK), null],
  ['two paths on one host', at(WORK), 'work'],
  ['no provider', at(MAIN, 'openrouter'), null],
  ['no provider', {}, null],
  ['OpenRouter', {}, undefined],
] as const)('with %s, a chat stored as %o is at risk under the name %s', ([config, stored, name]) => {
  expect(endpointAtRisk(CONFIGS[config], stored)?.name).toBe(name);
});

test.for([
  ['a main endpoint', MAIN, 'custom:big', 'custom:big', 'request'],
  ['a main endpoint', MAIN, 'custom:qwen3:8b', 'qwen3:8b', 'command'],
  ['a main endpoint', MAIN, 'work:big', 'custom:work:big', 'request'],
  ['a main endpoint', WORK, 'big', 'custom:work:big', 'request'],
  ['a main endpoint', WORK, 'work:llama3:8b', 'custom:work:llama3:8b', 'request'],
  ['a main endpoint', WORK, 'custom:big', 'custom:big', 'command'],
  ['a main endpoint', WORK, 'anthropic:opus', 'anthropic:opus', 'command'],
  ['a main endpoint', GONE, 'big', 'custom:big', 'command'],
  ['a main endpoint', GONE, 'custom:qwen3:8b', 'qwen3:8b', 'command'],
  ['a named default', WORK, 'qwen3:8b', 'custom:work:qwen3:8b', 'request'],
  ['a named default', WORK, 'custom:big', 'custom:work:big', 'request'],
] as const)('with %s, a chat at %s reaches %s as %s, by %s', ([name, url, chosen, modelId, by]) => {
  const config = CONFIGS[name];
  expect(planSwitch({ config, hasFallbackKey: true }, endpointAtRisk(config, at(url)), chosen)).toEqual({
    modelId,
    by,
  });
});

test.for([
  ['the older list', at(GONE), 'custom:big', 'gone.test'],
  ['no provider', at(MAIN, 'openrouter'), 'openrouter:big', 'main.test'],
] as const)(
  'with %s, a switch that can only take a wrong key is refused, if there is one',
  ([name, stored, chosen, host]) => {
    const config = CONFIGS[name];
    expect(() => planSwitch({ config, hasFallbackKey: true }, endpointAtRisk(config, stored), chosen)).toThrow(
      `runs on ${host}`,
    );
    expect(planSwitch({ config, hasFallbackKey: false }, endpointAtRisk(config, stored), chosen)).toEqual({
      modelId: chosen,
      by: 'request',
    });
  },
);
