import { expect, onTestFinished } from 'vitest';
import { forkChat } from '#main/chat/forks';
import { ModelInventory } from '#main/chat/model-inventory';
import { setDefaults, shownIn } from '../../support/choices';
import { describeExtended } from '../../support/extended';
import { startModel } from '../../support/scripted-model';
import { signal } from '../../support/unit';
import type { World } from '../../support/world';

const CONFIG = '.hermes/config.yaml';
const ENV = '.hermes/.env';

/** As `hermes model` names an endpoint on this computer. */
const LOCAL = 'custom:local-(localhost:11434)';

async function endpointWith(...models: string[]) {
  const endpoint = await startModel();
  endpoint.listed.splice(0, Infinity, ...models);
  onTestFinished(endpoint.stop);
  return endpoint;
}

/** Beside the main endpoint: a named one of each kind, and a provider that Hermes knows. Each has a key of its own. */
async function addProviders(world: World) {
  const [work, local, arcee] = [
    await endpointWith('scripted', 'big:70b'),
    await endpointWith('qwen3:8b'),
    await endpointWith('trinity-mini'),
  ];
  world.write(
    CONFIG,
    `${world.read(CONFIG).replace('api_key: none', 'api_key: main-key')}# The office's.
providers:
  work: {name: Work, base_url: '${work.url}', key_env: WORK_KEY}
custom_providers:
  - {name: 'Local (localhost:11434)', base_url: '${local.url}', api_key: local-key}
`,
  );
  world.write(ENV, `${world.read(ENV)}WORK_KEY=work-key\nARCEEAI_API_KEY=arcee-key\nARCEE_BASE_URL=${arcee.url}\n`);
  return { work, local, arcee };
}

const modelsAsked = ({ requests }: { requests: { model: string }[] }) => requests.map(({ model }) => model);

describeExtended((test) => {
  test('every provider is listed, the config is left as it is, and a change of it is noticed', async ({
    world,
    model,
    open,
  }) => {
    const { work, local } = await addProviders(world);
    const config = world.read(CONFIG);
    const app = await open();
    const inventory = new ModelInventory(app.workspace.context, signal);
    expect(await inventory.known()).toBeNull();
    const { models } = (await inventory.find())!;
    expect(models.map(({ group, name, id }) => `${group} / ${name} / ${id}`)).toEqual(
      expect.arrayContaining([
        'Custom endpoint / scripted / custom:scripted',
        'Custom endpoint / scripted-large / custom:scripted-large',
        'Work / scripted / custom:work:scripted',
        'Work / big:70b / custom:work:big:70b',
        `Local (localhost:11434) / qwen3:8b / ${LOCAL}:qwen3:8b`,
        expect.stringMatching(/^arcee.* \/ trinity-mini \/ arcee:trinity-mini$/i),
      ]),
    );
    expect(new Set(models.map(({ group }) => group)).size).toBe(4);
    expect(world.read(CONFIG)).toBe(config);
    expect([model, work, local].map(({ keys }) => [...keys])).toEqual([['main-key'], ['work-key'], ['local-key']]);
    expect(await inventory.known()).toEqual({ models, isStale: false });
    await expect.poll(() => world.agents()).toHaveLength(1);

    work.listed.push('newer');
    world.write(ENV, `${world.read(ENV)}OPENROUTER_API_KEY=router-key\n`);
    expect(await inventory.known()).toEqual({ models, isStale: true });
    const ids = (await inventory.find(true))!.models.map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(['custom:work:newer', expect.stringMatching(/^openrouter:/)]));
  });

  test('each model is asked at its own place with its own key, also after a restart and in a fork', async ({
    world,
    model,
    open,
  }) => {
    const { work, local, arcee } = await addProviders(world);
    model.listed.push('llama3:70b');
    world.write(ENV, `${world.read(ENV)}OPENROUTER_API_KEY=router-key\n`);
    let app = await open();
    for (const modelId of ['custom:work:big:70b', `${LOCAL}:qwen3:8b`, 'custom:llama3:70b', 'arcee:trinity-mini']) {
      await app.chat.choose({ modelId });
      await app.ask('Before');
      app = await app.relaunch();
      await expect.poll(() => app.view.session.modelId).toBe(modelId);
      await app.ask('After');
      expect([app.view.session.modelId, app.view.notice]).toEqual([modelId, null]);
    }
    const fork = await open({ chatId: (await forkChat(app.workspace, app.chat, signal)).id, store: 'other.db' });
    await fork.ask('In the fork');

    expect([work, local, model, arcee].map((place) => [modelsAsked(place), [...place.keys]])).toEqual([
      [['big:70b', 'big:70b'], ['work-key']],
      [['qwen3:8b', 'qwen3:8b'], ['local-key']],
      [['llama3:70b', 'llama3:70b'], ['main-key']],
      [['trinity-mini', 'trinity-mini', 'trinity-mini'], ['arcee-key']],
    ]);
  });

  test('a name that two endpoints share goes to the chosen one, typed or picked before the load', async ({
    world,
    model,
    open,
  }) => {
    const { work } = await addProviders(world);
    const first = await open();
    await first.ask('/model work:scripted', 'One');
    expect(first.view.session.modelId).toBe('custom:work:scripted');
    await first.chat.choose({ modelId: 'big:70b' });
    expect(first.view.session.modelId).toBe('custom:work:big:70b');
    await first.chat.choose({ modelId: 'scripted' });

    const app = await first.relaunch();
    await app.chat.choose({ modelId: 'custom:scripted' });
    await app.ask('Two');
    expect([modelsAsked(work), modelsAsked(model), [...model.keys]]).toEqual([
      ['scripted'],
      ['scripted'],
      ['main-key'],
    ]);
  });

  test('a model that cannot be reached is refused, and the chat stays where it is', async ({ model, open }) => {
    const app = await open();
    await expect(app.chat.choose({ modelId: 'custom:gone:big' })).rejects.toThrow('no endpoint named “gone”');
    for (const modelId of ['openrouter:acme/big', 'anthropic:claude-opus-4', 'deepseek:deepseek-chat'])
      await expect(app.chat.choose({ modelId })).rejects.toThrow(/key|credentials/i);
    await app.ask('Hi');
    expect([app.view.session.modelId, modelsAsked(model)]).toEqual(['custom:scripted', ['scripted']]);
  });

  test('the defaults reach the model in new chats only, and one that has gone is told', async ({
    world,
    model,
    open,
  }) => {
    const { work } = await addProviders(world);
    const config = world.read(CONFIG);
    const settings = {};
    const earlier = await open({ settings });
    await earlier.ask('Before');
    await setDefaults(earlier, { modelId: 'custom:work:big:70b', effort: 'low', modeId: 'accept_edits' });
    const stored = await earlier.relaunch();
    await stored.ask('Stored');
    expect(shownIn(stored)).toEqual(['custom:scripted', 'default', 'default']);
    await stored.quit();

    const fresh = await open({ settings });
    await fresh.ask('#edit');
    expect([shownIn(fresh), world.read(CONFIG)]).toEqual([['custom:work:big:70b', 'low', 'accept_edits'], config]);
    expect(world.read('project/notes.txt')).not.toContain('beta\n');
    expect([work.requests[0], [...work.keys]]).toMatchObject([
      { model: 'big:70b', reasoning_effort: 'low' },
      ['work-key'],
    ]);
    await fresh.quit();

    world.write(CONFIG, config.replace('  work:', '  office:').replace('name: Work, ', ''));
    const refused = await open({ settings });
    expect(refused.view.notice).toMatchObject({
      failure: { cause: expect.stringMatching(/without the model custom:work:big:70b.*no endpoint named “work”/) },
    });
    await refused.ask('After');
    expect(model.requests.map((request) => [request.model, request.reasoning_effort])).toEqual([
      ['scripted', undefined],
      ['scripted', undefined],
      ['scripted', 'low'],
    ]);
  });
});
