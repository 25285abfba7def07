import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { saveProvider, testProvider } from '#main/hermes/setup/choice';
import { readKeyHider } from '#main/hermes/setup/hidden-keys';
import { listProviders } from '#main/hermes/setup/providers';
import { givePython } from '../../support/hermes-python';
import { startKeyedModel } from '../../support/keyed-model';
import { startModel } from '../../support/scripted-model';
import { signal, test as base } from '../../support/unit';

const test = base.extend<{ keyed: Awaited<ReturnType<typeof startKeyedModel>> }>({
  keyed: async ({ world }, use) => {
    givePython(world);
    const model = await startModel();
    const keyed = await startKeyedModel(model.url, world.home);
    await use(keyed);
    for (const server of [keyed, model]) server.stop();
  },
});

const custom = ({ url, key }: { url: string; key: string }) => ({
  provider: 'custom',
  address: url,
  key,
  model: 'scripted',
});

test('the list has your endpoints and how each provider is set up, and no key', async ({ world, hermes, keyed }) => {
  world.write('.hermes/.env', `DEEPSEEK_API_KEY=${keyed.key}\n`);
  world.write(
    '.hermes/config.yaml',
    `model: {provider: Work, default: m}\nproviders: {work: {api: 'http://h/v1', api_key: ${keyed.key}}}`,
  );
  const list = await listProviders(hermes, signal);
  expect(list.current).toEqual({ provider: 'custom:work', address: '', model: 'm' });
  expect(list.providers.map(({ id, method, isConnected }) => `${id} ${method} ${isConnected}`)).toEqual([
    'custom optional-key false',
    'custom:work optional-key true',
    'nous sign-in false',
    'deepseek key true',
    'anthropic key false',
    'bedrock wizard false',
  ]);
  expect(JSON.stringify(list)).not.toContain(keyed.key);
});

test('a test writes nothing, whether it passes or nothing answers', async ({ world, hermes, keyed }) => {
  const before = readdirSync(world.hermesHome);
  expect(await testProvider(hermes, custom(keyed), signal)).toBe(keyed.url);
  keyed.stop();
  await expect(testProvider(hermes, custom(keyed), signal)).rejects.toThrow('could not reach 127.0.0.1');
  expect(readdirSync(world.hermesHome)).toEqual(before);
});

test('a test that is cancelled leaves no copy of config.yaml behind', async ({ world, hermes, keyed }) => {
  world.write(
    'python/agent/auxiliary_client.py',
    `import os, pathlib, time
def resolve_provider_client(*args, explicit_base_url, explicit_api_key, api_mode):
    pathlib.Path('${world.write('trial', '')}').write_text(os.environ['HERMES_HOME'])
    time.sleep(600)`,
  );
  const cancel = new AbortController();
  const testing = testProvider(hermes, custom(keyed), cancel.signal);
  await expect.poll(() => world.read('trial')).toContain('petasos-trial-');
  expect(readdirSync(world.read('trial'))).toEqual(['config.yaml']);
  cancel.abort();
  await expect(testing).rejects.toThrow('aborted');
  expect(existsSync(world.read('trial'))).toBe(false);
});

test('a key is not sent where Hermes would take another address than the one typed', async ({
  world,
  hermes,
  keyed,
}) => {
  world.write('.hermes/.env', `CUSTOM_BASE_URL=${keyed.url}\n`);
  const choice = { ...custom(keyed), address: `${keyed.url}/other` };
  await expect(testProvider(hermes, choice, signal)).rejects.toThrow('CUSTOM_BASE_URL');
  expect([...keyed.keys]).toEqual([]);
  expect((await saveProvider(hermes, choice, signal))?.cause).toContain('another address');
});

test('a key that Hermes would pass over for an older one is saved with a warning', async ({ world, hermes, keyed }) => {
  world.write('.hermes/.env', `DEEPSEEK_BASE_URL=${keyed.url}\n`);
  world.write('.hermes/auth.json', JSON.stringify({ credential_pool: { deepseek: [{ access_token: 'old' }] } }));
  const warning = await saveProvider(hermes, { ...custom(keyed), provider: 'deepseek', address: '' }, signal);
  expect(warning?.remedy).toContain('hermes auth remove');
});

test('where Hermes declines to save the key, its reason is told and config.yaml stays', async ({
  world,
  hermes,
  keyed,
}) => {
  world.write('.hermes/.managed', '');
  await expect(saveProvider(hermes, custom(keyed), signal)).rejects.toThrow(/did not save the key: .* package manager/);
  expect(existsSync(join(world.hermesHome, 'config.yaml'))).toBe(false);
});

test('keys are masked however .env was saved, and placeholders are not', async ({ world, hermes }) => {
  world.write(
    '.hermes/.env',
    '\ufeffA_API_KEY="first-long-key"\r\nexport HF_TOKEN=second-long-key\r\nB_API_KEY=none\r\n',
  );
  const hide = await readKeyHider(hermes.host, await hermes.install(), signal);
  expect(hide('first-long-key, second-long-key or none')).toBe('•••, ••• or none');
});
