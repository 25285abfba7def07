import { readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/app.ts';
import { formOf, placesWith } from '../support/first-run.ts';
import { newKey, startKeyedModel } from '../support/keyed-model.ts';
import { checkScreen } from '../support/screens.ts';
import type { World } from '../support/world.ts';
import { test as real } from './real.ts';

type Keyed = Awaited<ReturnType<typeof startKeyedModel>>;

const CONFIG = '.hermes/config.yaml';
const ENV = '.hermes/.env';

/** `named` plays DeepSeek. What keeps Hermes off the network moves from its home, which is emptied, to its programs. */
const test = real.extend<{ custom: Keyed; named: Keyed }>({
  custom: async ({ model, world }, use) => {
    const keyed = await startKeyedModel(model.url, world.home);
    await use(keyed);
    keyed.stop();
  },
  named: [
    async ({ model, world }, use) => {
      const keyed = await startKeyedModel(model.url, world.home);
      const offline = `${world.read(ENV).replaceAll('\n', ' ')} TIRITH_ENABLED=false HERMES_DISABLE_LAZY_INSTALLS=1`;
      for (const program of ['venv/bin/hermes', 'venv/bin/python'])
        world.program(program, `export ${offline} DEEPSEEK_BASE_URL=${keyed.url}\n${world.read(program)}`);
      for (const file of [CONFIG, ENV]) rmSync(join(world.home, file));
      await use(keyed);
      keyed.stop();
    },
    { auto: true },
  ],
});

const promptsSeen = (model: { requests: { messages: { role: string; content: unknown }[] }[] }) =>
  model.requests.map(({ messages }) => messages.findLast(({ role }) => role === 'user')?.content);

const saved = ({ hermesHome }: World) => readdirSync(hermesHome).filter((name) => /^(?:\.env|config\.yaml)/.test(name));

test.describe('with a home that is not empty', () => {
  test.use({ extended: true });

  test('a refused key of an address with no provider set is asked for as that address', async ({
    world,
    custom,
    launch,
  }) => {
    const old = newKey();
    world.write(CONFIG, `model: {provider: auto, default: scripted, base_url: '${custom.url}', api_key: ${old}}\n`);
    const app = await launch();
    const { provider, address, key } = formOf(app);
    await app.send('Hello');
    await app.button('Change the key').click();
    await expect(key).toBeFocused();
    await expect(provider).toHaveValue('Custom endpoint');
    await expect(address).toHaveValue(custom.url);
    await key.fill(custom.key);
    await key.press('Enter');
    await app.finished('You said: Hello');
  });

  test('a sign-in that Hermes has no client of its own for passes the test', async ({ world, custom, launch }) => {
    const entry = {
      id: 'a',
      auth_type: 'oauth',
      source: 'manual:qwen_cli',
      access_token: custom.key,
      base_url: custom.url,
    };
    world.write(
      '.hermes/auth.json',
      JSON.stringify({ version: 1, providers: {}, credential_pool: { 'qwen-oauth': [entry] } }),
    );
    const app = await launch();
    const { form, provider, model } = formOf(app);
    await provider.fill('qwen-oauth');
    await model.fill('scripted');
    await app.button('Test').click();
    await expect(form).toContainText('scripted answered');
  });

  test("the form opens by itself, and the installer's config.yaml keeps every other line", async ({
    world,
    named,
    launch,
  }) => {
    const template = (name: string) =>
      readFileSync(join(realpathSync(process.env.HERMES_BIN!), '../../..', name), 'utf8');
    const before = template('cli-config.yaml.example');
    world.write(CONFIG, before);
    world.write(ENV, template('.env.example'));
    const app = await launch();
    const { provider, key, model, save } = formOf(app);
    await provider.fill('deepseek');
    await key.fill(named.key);
    await model.fill('deepseek-chat');
    await save.click();
    await app.ready();
    await app.ask('Hello');
    const others = (text: string, names: string) => text.replace(new RegExp(`^ {2}(?:${names}):.*\n`, 'gm'), '');
    expect(others(world.read(CONFIG), 'default|provider')).toBe(others(before, 'default|provider|base_url'));
  });
});

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'locally', () => {
    test.use({ extended: true, overSsh });

    test('from an empty home to a first answer through the form alone, at a custom endpoint', async ({
      world,
      model,
      custom,
      launch,
    }) => {
      expect(readdirSync(world.hermesHome)).toEqual([]);
      const app = await launch();
      const { form, provider, address, key, save, option, ...fields } = formOf(app);
      await expect(provider).toBeVisible();
      // Once it is sent and held, and once it is only typed.
      await (overSsh ? app.send('My first words') : app.composer.fill('My first words'));
      await expect(form).toContainText('Your message is sent once this is done.');
      await provider.click();
      await expect(option(/^OpenRouter/)).toBeVisible();
      await checkScreen(app, 'providers', '.setup, .pick-list');
      await option(/^Custom endpoint/).click();

      const wrong = newKey();
      await address.fill(custom.url.replace('/v1', ''));
      await key.fill(wrong);
      await fields.model.fill('scripted');
      await save.click();
      await expect(form.getByRole('alert')).toContainText(/did not accept the key.*Who is •••\?/s);
      await expect(key).toHaveValue(wrong);
      expect(saved(world)).toEqual([]);
      await checkScreen(app, 'refused', '.setup');

      await key.fill(` ${custom.key}\n`);
      await fields.model.fill('');
      await expect(form).toContainText('2 models');
      await fields.model.click();
      await option('scripted-large').click();
      await app.button('Test').click();
      await expect(form).toContainText('scripted-large answered');
      await expect(address).toHaveValue(custom.url);
      expect(saved(world)).toEqual([]);
      await save.click();
      await app.finished('You said: My first words');
      await expect(form).toBeHidden();
      expect(promptsSeen(model)).toEqual(['My first words']);
      expect(model.requests[0]!.model).toBe('scripted-large');

      expect(await placesWith(app, world, custom.key)).toEqual([ENV]);
      expect(await placesWith(app, world, wrong)).toEqual([]);
      const commandLines = [...custom.commandLines].join('\n');
      expect(commandLines).toContain('side_script');
      for (const secret of [wrong, custom.key]) expect(commandLines).not.toContain(secret);
    });

    test('a named provider, a key that is revoked, and moves that send each endpoint only its own key', async ({
      world,
      model,
      custom,
      named,
      launch,
    }) => {
      const app = await launch();
      const { form, provider, address, key, save, option, ...fields } = formOf(app);
      await provider.fill('deeps');
      await option(/^DeepSeek/).click();
      await key.fill(named.key);
      await fields.model.fill('deepseek-chat');
      await save.click();
      await app.ready();
      await app.ask('One');
      expect(world.read(ENV)).toBe(`DEEPSEEK_API_KEY=${named.key}\n`);

      const revoked = named.key;
      named.key = newKey();
      await app.send('Two');
      await app.button('Change the key').click();
      await expect(key).toBeFocused();
      // Stars are the extension's mask, so the key never left Hermes, nor entered a relay.
      await expect(app.transcript).toContainText('Who is ***?');
      expect(await placesWith(app, world, revoked)).toEqual([ENV]);
      world.write(CONFIG, `# Mine\n${world.read(CONFIG)}`);
      await key.fill(named.key);
      await key.press('Enter');
      await app.finished('You said: Two');

      const move = async (fill: () => Promise<void>, prompt: string, to: Keyed) => {
        await app.palette('Set up a provider');
        await fill();
        await save.click();
        await expect(form).toBeHidden();
        await app.ask(prompt);
        expect(to.passed).toContain(`"${prompt}"`);
      };
      await move(
        async () => {
          await provider.fill('custom');
          await address.fill(custom.url);
          await key.fill(custom.key);
          await fields.model.fill('scripted');
        },
        'Three',
        custom,
      );
      await move(
        async () => {
          await provider.fill('DeepSeek');
          await expect(key).toHaveAttribute('placeholder', /keep the saved one/);
          await fields.model.fill('deepseek-chat');
        },
        'Four',
        named,
      );
      expect(world.read(CONFIG)).toMatch(
        /^# Mine\nmodel:\n {2}provider: deepseek\n {2}default: deepseek-chat\nproviders:/,
      );
      await move(
        async () => {
          await provider.fill('yours');
          await option(/yours/).click();
          await fields.model.fill('scripted');
        },
        'Five',
        custom,
      );

      expect(promptsSeen(model).map((prompt) => String(prompt).split('\n\n').at(-1))).toEqual([
        'One',
        'Two',
        'Three',
        'Four',
        'Five',
      ]);
      expect([...named.keys]).toEqual([revoked, named.key]);
      expect([...custom.keys]).toEqual([custom.key]);
      for (const { key: secret } of [named, custom]) expect(await placesWith(app, world, secret)).toEqual([ENV]);
    });

    for (const isOn of [true, false]) {
      test(`a chat moves between two custom endpoints, each with its own key, with the extension ${isOn ? 'on' : 'off'}`, async ({
        world,
        custom,
        named: second,
        model: scripted,
        launch,
      }) => {
        const app = await launch();
        const { form, provider, address, key, model, save } = formOf(app);
        await provider.waitFor();
        await app.button('Settings').click();
        await app.dialog.getByLabel(/^Extend Hermes/).setChecked(isOn);
        await app.page.keyboard.press('Escape');
        await provider.fill('custom');
        for (const [endpoint, name, prompt] of [
          [custom, 'scripted', 'One'],
          [second, 'scripted', 'Two'],
          [second, 'qwen3:8b', 'Three'],
        ] as const) {
          await address.fill(endpoint.url);
          await key.fill(endpoint.key);
          await model.fill(name);
          await save.click();
          await expect(form).toBeHidden();
          await app.ask(prompt);
          expect(endpoint.passed).toContain(`"${prompt}"`);
          expect(scripted.requests.at(-1)!.model).toBe(name);
          await app.palette('Set up a provider');
        }
        for (const endpoint of [custom, second]) expect([...endpoint.keys]).toEqual([endpoint.key]);
        expect(await placesWith(app, world, second.key)).toEqual([ENV]);
      });
    }
  });
}
