import { expect } from 'vitest';
import { ModelInventory } from '#main/chat/model-inventory';
import { configuredEffort } from '#main/hermes/model-config';
import { eraseServer } from '#main/store/erase-server';
import { KnownChoices } from '#main/store/known-choices';
import { chooseEffort, setDefaults, shownIn } from '../../support/choices';
import { Headless } from '../../support/headless';
import { signal, test } from '../../support/unit';

test('what is chosen while the agent takes the earlier choices is not lost', async ({ world }) => {
  world.extend();
  world.faults({ hold: { 'session/set_mode': 'go' } });
  const app = new Headless(world, { settings: { defaultMode: 'accept_edits', defaultEffort: 'high' } });
  await expect.poll(() => world.received('session/set_mode')).toHaveLength(1);
  await app.chat.choose({ modelId: 'custom:scripted-large' });
  await chooseEffort(app, 'low');
  world.release('go');
  await app.ask('Hi');
  expect(shownIn(app)).toEqual(['custom:scripted-large', 'low', 'accept_edits']);
  expect(app.chat.details.entry.options).toEqual({ reasoning_effort: 'low' });
  expect(world.model.calls().map(({ model }) => model)).toEqual(['scripted-large']);
});

test('a stored chat shows its own model, and one that will go on in a copy the configured one', async ({ world }) => {
  world.extend();
  world.write(
    '.hermes/config.yaml',
    '\ufeffmodel: {default: scripted, provider: custom}\r\nagent: {reasoning_effort: LOW}\r\n',
  );
  for (const source of ['acp', 'telegram']) {
    world.seed(source, ['Hi', 'Ho'], { source });
    world.db.setModel(source, 'scripted-large');
  }
  const { workspace } = new Headless(world, { chatId: 'acp' });
  const shown = () =>
    ['acp', 'telegram']
      .map((id) => workspace.open(id).view.session)
      .map(({ modelId, options }) => [modelId, options[0]?.current]);
  await expect.poll(shown).toEqual([
    ['custom:scripted-large', 'low'],
    ['custom:scripted', 'low'],
  ]);
  expect(world.agents()).toEqual([]);
});

test('a default model that was refused is not tried again in that chat', async ({ world }) => {
  world.extend();
  const app = new Headless(world, { settings: {} });
  await app.atRest();
  world.faults({ refuse: { 'session/set_model': 'Unknown provider' } });
  await setDefaults(app, { modelId: 'gone:big', effort: 'low' });
  await app.atRest();
  expect(app.view.notice).toMatchObject({ failure: { cause: expect.stringMatching(/gone:big.*Unknown provider/) } });
  await app.ask('Hi');
  await app.restartAgent();
  expect([shownIn(app), app.view.notice]).toEqual([['custom:scripted', 'low', 'default'], null]);
});

test('a prompt does not wait for the list of models', async ({ world }) => {
  world.extend();
  world.faults({ hold: { '_petasos/models': 'go' } });
  const app = new Headless(world);
  const inventory = new ModelInventory(app.workspace.context, signal);
  const searches = [inventory.find(), inventory.find()];
  await app.ask('Hi');
  await expect.poll(() => world.received('_petasos/models')).toHaveLength(1);
  world.release('go');
  expect((await Promise.all(searches)).map((found) => found?.models.length)).toEqual([4, 4]);
  expect([app.lines, world.received('_petasos/models').length]).toEqual([['Hi → You said: Hi'], 1]);
});

test("a gateway's new chat gets the defaults, and it has no inventory", async ({ world }) => {
  world.use('gateway');
  const app = new Headless(world, { settings: {} });
  await setDefaults(app, { modelId: 'custom:scripted-large', effort: 'low', modeId: 'dont_ask' });
  await app.ask('Hi');
  expect(shownIn(app)).toEqual(['custom:scripted-large', 'low', 'dont_ask']);
  expect(world.model.calls().map(({ model }) => model)).toEqual(['scripted-large']);
  expect(await new ModelInventory(app.workspace.context, signal).find()).toBeNull();
});

test('a default model belongs to one profile on one server, and goes with the server', ({ database }) => {
  const defaultAt = (server: string, home: string) => new KnownChoices(database, server, home).defaultModel;
  defaultAt('box', '/a').set('acme:big');
  expect([defaultAt('box', '/a'), defaultAt('box', '/b'), defaultAt('local', '/a')].map((kept) => kept.get())).toEqual([
    'acme:big',
    null,
    null,
  ]);
  eraseServer(database, 'box');
  expect(defaultAt('box', '/a').get()).toBeNull();
});

test.for([
  [{ reasoning_effort: ' High ' }, '0.20.0', 'high'],
  [{ reasoning_effort: false }, '0.20.0', 'none'],
  [{ reasoning_effort: 'Disabled' }, '0.20.0', 'none'],
  [{ reasoning_effort: 'low', reasoning_overrides: { 'opus-4-5': 'max' } }, '0.19.0', 'max'],
  [{ reasoning_effort: 'low', reasoning_overrides: { 'opus-4-5': 'max' } }, '0.18.2', 'low'],
  [null, '0.20.0', ''],
] as const)('the effort of %j on %s is “%s”', ([agent, version, level]) => {
  expect(configuredEffort({ agent }, 'acme/opus-4.5', version)).toBe(level);
});
