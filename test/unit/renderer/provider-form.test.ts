import { expect, test } from 'vitest';
import type { Provider, ProviderList } from '#shared/setup';
import {
  filledIn,
  startFrom,
  typeField,
  typeProvider,
  UNTOUCHED,
  useForm,
} from '../../../src/renderer/setup/form-state';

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

test("after a refusal the form shows that chat's provider and model, whatever was picked before", () => {
  const shown = shownAfter(() => {
    typeProvider('custom:work');
    typeField('custom:work', { key: 'for work' });
    startFrom({ provider: 'deepseek', address: '', model: 'chat' });
  });
  expect(shown.choice).toEqual({ provider: 'deepseek', address: '', key: '', model: 'chat' });
  expect(shownAfter(() => startFrom({ ...list.current, model: 'other' })).choice.model).toBe('other');
});

test.for([
  ['http://h/v1', 'typed'],
  ['http://other/v1', ''],
] as const)('a typed key that meets the address %s is %j', ([address, key]) => {
  const shown = shownAfter(() => {
    typeField('custom', { key: 'typed' });
    startFrom({ ...list.current, address });
  });
  expect(shown.choice.key).toBe(key);
});

test('the saved key of an endpoint is offered only while its address stays', () => {
  expect(shownAfter(() => typeField('custom', { address: 'http://H/v1/' })).hasStoredKey).toBe(true);
  expect(shownAfter(() => typeField('custom', { address: 'http://other/v1' })).hasStoredKey).toBe(false);
});
