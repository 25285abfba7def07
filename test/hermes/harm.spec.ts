import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Window } from '../support/app.ts';
import { noisePng } from '../support/images.ts';
import type { World } from '../support/world.ts';
import { startModel, test as base } from './real.ts';

const CONFIG = '.hermes/config.yaml';

/** A second endpoint, named `work`, beside the main one. Each has a key of its own. */
const test = base.extend<{ work: Awaited<ReturnType<typeof startModel>> }>({
  work: async ({ world, model: _model }, use) => {
    const work = await startModel();
    const config = world.read(CONFIG).replace('api_key: none, context_length: 128000', 'api_key: main-key');
    world.write(CONFIG, `${config}providers:\n  work: {base_url: '${work.url}', key_env: WORK_KEY}\n`);
    world.write('.hermes/.env', `${world.read('.hermes/.env')}WORK_KEY=work-key\nOPENROUTER_API_KEY=router-key\n`);
    await use(work);
    work.stop();
  },
});

/** In place of the other tests' wrapper, which Petasos would not go around. */
function useInstallerLauncher(world: World) {
  for (const path of ['bin/hermes', '.local/bin/hermes'])
    world.program(path, `unset PYTHONPATH\nunset PYTHONHOME\nexec "${process.env.HERMES_BIN}" "$@"`);
}

async function switchModel(app: Window, id: string) {
  await app.button(/^Model: /).click();
  await app.page.getByRole('combobox', { name: 'Search models' }).fill(id);
  await app.page.getByRole('option').last().click();
  await expect(app.dialog).toBeHidden();
}

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'on this computer', () => {
    test.use({ overSsh });

    test("a subagent's risky command does not run unasked", async ({ world, model, app }) => {
      world.write('project/build/out', '');
      world.write('build/out', '');
      await app.ask('#delegaterisky', 'A subagent has it');
      const resultForSubagent = () =>
        model.requests
          .map(({ messages }) => messages.slice(1))
          .find(([goal, , result]) => JSON.stringify(goal).includes('Clear the build') && result?.role === 'tool')?.[2];
      await expect.poll(resultForSubagent).toBeDefined();
      expect(resultForSubagent()!.content).toContain('BLOCKED');
      expect(['project/build', 'build'].map((path) => existsSync(join(world.home, path)))).toEqual([true, true]);
    });

    test("a deleted chat is gone from Petasos's data file and log", async ({ world, app }) => {
      await app.attach(world.write('shot.png', noisePng(64, 64)));
      await expect(app.button('Remove shot.png')).toBeVisible();
      await app.ask('Quince\nMedlar', 'You said');
      await app.composer.fill('Damson');
      await app.palette('Delete');
      await app.dialog.getByRole('button', { name: 'Delete' }).click();
      await expect(app.dialog).toBeHidden();
      await app.quit();
      const files = world.read('data/petasos.db') + world.read('data/logs/petasos.log');
      expect(files.match(/Quince|Medlar|Damson|image\/jpeg/g)).toBeNull();
    });

    test('each endpoint gets only its own key, through a restart, switches and a fork', async ({
      world,
      model,
      work,
      launch,
    }) => {
      useInstallerLauncher(world);
      for (const folder of ['', 'project/']) world.write(`${folder}acp.py`, 'raise SystemExit("the wrong acp")');
      const first = await launch();
      await first.ask('At main');
      await switchModel(first, 'custom:work:scripted');
      await first.ask('At work');
      await first.quit();

      const app = await launch({ again: true });
      await app.ask('Still at work');
      // A name that a list has would be chosen with the endpoint that it is listed under.
      await switchModel(app, 'unlisted');
      await app.ask('Larger');
      expect([work.requests.length, work.requests.at(-1)!.model]).toEqual([3, 'unlisted']);

      await app.palette('Fork');
      await expect(app.page.getByText('This is the fork')).toBeVisible();
      await expect(app.sessions.getByRole('listitem')).toHaveCount(2);
      await app.ask('In the fork');
      expect(work.lastSeen()).toContain('In the fork');

      await switchModel(app, 'custom:scripted');
      await app.ask('Back at main');
      expect(model.lastSeen()).toContain('Back at main');
      await expect(app.main).not.toContainText(/Model switched|may have sent/);
      expect([[...model.keys], [...work.keys]]).toEqual([['main-key'], ['work-key']]);
    });

    test('a named endpoint that is the default keeps its key', async ({ world, work, launch }) => {
      useInstallerLauncher(world);
      world.write(
        CONFIG,
        world.read(CONFIG).replace(/^model: .*/, "model: {default: scripted, provider: 'custom:work'}"),
      );
      const first = await launch();
      await first.ready();
      await switchModel(first, 'scripted:8b');
      await first.ask('One');
      await first.quit();
      await (await launch({ again: true })).ask('Two');
      expect([work.requests.map(({ model }) => model), [...work.keys]]).toEqual([
        ['scripted:8b', 'scripted:8b'],
        ['work-key'],
      ]);
    });

    test("an endpoint with no provider does not get OpenRouter's key", async ({
      world,
      model,
      work: _work,
      launch,
    }) => {
      useInstallerLauncher(world);
      world.write(CONFIG, world.read(CONFIG).replace('provider: custom, ', ''));
      const first = await launch();
      await first.ask('One');
      await first.quit();
      await (await launch({ again: true })).ask('Two');
      expect([...model.keys]).toEqual(['main-key']);
    });

    test("the main endpoint's new key does not go to its old address", async ({ world, model, work, launch }) => {
      useInstallerLauncher(world);
      const first = await launch();
      await first.ask('One');
      await first.quit();
      world.write(CONFIG, world.read(CONFIG).replace(model.url, work.url).replace('main-key', 'work-key'));
      await (await launch({ again: true })).ask('Two');
      expect(model.lastSeen()).toContain('Two');
      expect([...model.keys]).toEqual(['main-key', 'no-key-required']);
    });

    test('behind a wrapper, the prompt has the right key and the user is warned of the load', async ({
      work,
      launch,
    }) => {
      const first = await launch();
      await first.ready();
      await switchModel(first, 'custom:work:scripted');
      await first.ask('One');
      await first.quit();
      const app = await launch({ again: true });
      await app.composer.fill('Two');
      await expect(app.main).toContainText(`may have sent your main provider's key to ${new URL(work.url).host}`);
      await app.ready();
      work.keys.clear();
      await app.ask('Two');
      expect([...work.keys]).toEqual(['work-key']);
    });
  });
}
