import { expect, test } from 'vitest';
import type { Provider, ProviderList } from '#shared/setup';
import { filledIn, startFromModel, typeField, UNTOUCHED, useForm } from '../../../src/renderer/setup/form-state';

const provider = (id: string): Provider => ({
  id,
  name: id.toUpperCase(),
  description: '',
  method: 'key',
  isConnected: true,
  keyPage: '',
  models: [],
});

const list: ProviderList = {
  providers: ['custom', 'custom:work', 'deepseek'].map(provider),
  current: { provider: 'custom', address: 'http://h/v1', model: 'm' },
  whyLimited: null,
};

function shownAfter(change: () => void) {
  useForm.setState({ ...UNTOUCHED, list });
  change();
  return filledIn(useForm.getState(), list);
}

test.for([
  ['custom:m', 'custom', 'm'],
  ['custom:work:qwen3:8b', 'custom:work', 'qwen3:8b'],
  ['deepseek:chat', 'deepseek', 'chat'],
] as const)('after a refusal of %s, the key that is asked for is that of %s', ([modelId, id, model]) => {
  expect(shownAfter(() => startFromModel(modelId)).choice).toMatchObject({ provider: id, model });
});

test('the saved key of an endpoint is offered only while its address stays', () => {
  expect(shownAfter(() => typeField('custom', { address: 'http://H/v1/' })).hasStoredKey).toBe(true);
  expect(shownAfter(() => typeField('custom', { address: 'http://other/v1' })).hasStoredKey).toBe(false);
});
