import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect, type Window } from '../support/app.ts';
import { checkControls } from '../support/controls.ts';
import { formOf, placesWith } from '../support/first-run.ts';
import { givePython } from '../support/hermes-python.ts';
import { newKey, startKeyedModel } from '../support/keyed-model.ts';
import { checkScreen, setTheme } from '../support/screens.ts';
import { startModel } from '../support/scripted-model.ts';
import type { World } from '../support/world.ts';

const CONFIG = '.hermes/config.yaml';
const ENV = '.hermes/.env';
const INSTALL = 'curl -fsSL https://hermes-agent.nousresearch.com/install.sh | bash';

const test = base.extend<{ keyed: Awaited<ReturnType<typeof startKeyedModel>> }>({
  keyed: async ({ world }, use) => {
    givePython(world);
    const model = await startModel();
    const keyed = await startKeyedModel(model.url, world.home);
    await use(keyed);
    for (const server of [keyed, model]) server.stop();
  },
});

async function checkEveryWay(app: Window, name: string) {
  await expect(app.page.getByRole('listbox')).toHaveCount(0);
  await app.resize(960, 860);
  await app.zoom(200);
  await checkControls(app, name);
  await checkScreen(app, `${name}-zoomed`, '.chat-news');
  await app.zoom(100);
  for (const [theme, width] of [
    ['dark', 480],
    ['light', 480],
    ['dark', 1400],
    ['light', 1400],
  ] as const) {
    await setTheme(app, theme);
    await app.resize(width, 860);
    await checkScreen(app, `${name}-${theme}-${width}`, '.chat-news');
    expect(await app.page.locator('.chat-news').evaluate((news) => news.scrollWidth - news.clientWidth)).toBe(0);
  }
}

test('by keyboard from no provider to a first answer, past a wrong key, and then a key that is revoked', async ({
  world,
  keyed,
  launch,
}) => {
  world.faults({ needsModel: true });
  const app = await launch();
  const { keyboard } = app.page;
  const { form, provider, address, key, model } = formOf(app);
  await expect(provider).toBeVisible();
  await checkEveryWay(app, 'empty');
  await app.send('My first words');
  await expect(form).toContainText('Your message is sent once this is done.');

  await provider.pressSequentially('claude');
  await keyboard.press('Enter');
  await expect(provider).toHaveValue('Anthropic');
  await keyboard.press('Enter');
  await expect(form.getByRole('alert')).toContainText('Anthropic needs an API key.');
  await key.fill('meant-for-anthropic');
  await provider.fill('ollama');
  await keyboard.press('Enter');
  await expect(key).toHaveValue('');

  const wrong = newKey();
  await keyboard.press('Tab');
  await keyboard.type(keyed.url.replace('/v1', ''));
  await keyboard.press('Tab');
  await keyboard.type(wrong);
  await model.fill('scripted');
  await keyboard.press('Enter');
  await expect(form.getByRole('alert')).toContainText(/did not accept the key.*Who is •••\?.*Nothing was saved/s);
  expect([CONFIG, ENV].filter((path) => existsSync(join(world.home, path)))).toEqual([]);
  await checkEveryWay(app, 'refused');

  // Hermes starts again for this, and the form goes meanwhile.
  await app.button('Retry').click();
  await expect.poll(() => world.received('session/new').length).toBe(3);
  await expect(key).toHaveValue(wrong);
  await key.fill(keyed.key);
  await app.button('Test').press('Enter');
  await expect(form).toContainText('scripted answered. Nothing is saved yet.');
  await expect(address).toHaveValue(keyed.url);
  await model.fill('lrg');
  await expect(form).toContainText('2 models');
  await expect(app.page.getByRole('option')).toHaveText(['scripted-large']);
  await checkScreen(app, 'models', '.chat-news, .pick-list');
  for (const name of ['ArrowDown', 'Enter', 'Enter']) await keyboard.press(name);
  await app.finished('You said: My first words');
  await expect(app.composer).toBeFocused();
  expect(world.prompts()).toEqual(['My first words']);
  const variable = `HERMES_CUSTOM_127_0_0_1_${new URL(keyed.url).port}_API_KEY`;
  expect(world.read(CONFIG)).toBe(
    `model:\n  provider: custom\n  default: scripted-large\n  base_url: "${keyed.url}"\n  api_key: "\${${variable}}"\n`,
  );
  expect([...keyed.keys]).toEqual([wrong, keyed.key]);
  expect([...keyed.commandLines].join()).toContain('side_script');
  expect([...keyed.commandLines].join()).not.toContain(keyed.key);

  const revoked = keyed.key;
  keyed.key = newKey();
  world.faults({ turns: { Again: [{ say: `HTTP 401: Who is ${revoked}?` }, { answer: { stopReason: 'end_turn' } }] } });
  await app.send('Again');
  await expect(app.transcript).toContainText('Who is •••?');
  world.faults({});
  await app.button('Change the key').press('Enter');
  await expect(key).toBeFocused();
  await provider.fill('Anthropic');
  await keyboard.press('Escape');
  await expect(form).toBeHidden();
  await app.button('Change the key').press('Enter');
  await expect(provider).toHaveValue('Custom endpoint');
  await expect(key).toBeFocused();
  await keyboard.type(keyed.key);

  // A wizard that is cancelled sends nothing, and wipes nothing.
  world.installHermes('bin/hermes', '[ "$3" = model ] && { echo Wizard; read answer; exit 0; }');
  await app.button('Run hermes model').click();
  await expect(app.terminal).toContainText('Wizard');
  await keyboard.press('Enter');
  await expect(key).toBeVisible();
  await expect(key).toHaveValue(keyed.key);
  await key.focus();
  await keyboard.press('Enter');
  await app.finished('You said: Again');
  expect(world.prompts()).toEqual(['My first words', 'Again', 'Again']);
  expect(world.read(ENV)).toBe(`${variable}=${keyed.key}\n`);
  for (const secret of [wrong, revoked, 'meant-for-anthropic'])
    expect(await placesWith(app, world, secret)).toEqual([]);
  expect(await placesWith(app, world, keyed.key)).toEqual([ENV]);
});

test('words that were typed and never sent go once the provider is saved', async ({ world, keyed, launch }) => {
  world.faults({ needsModel: true });
  const app = await launch();
  const { form, provider, address, key, model, save } = formOf(app);
  await provider.fill('custom');
  await app.composer.fill('Only typed');
  await expect(form).toContainText('Your message is sent once this is done.');
  await address.fill(keyed.url);
  await key.fill(keyed.key);
  await model.fill('scripted');
  await save.click();
  await app.finished('You said: Only typed');
  await expect(app.composer).toHaveValue('');
  expect(world.prompts()).toEqual(['Only typed']);
});

test("a sign-in and Hermes's wizard run in the terminal, which stays in view after a failure, and the chat goes on", async ({
  world,
  keyed,
  launch,
}) => {
  world.faults({ needsModel: true });
  world.write(ENV, `NOUS_BASE_URL=${keyed.url}\n`);
  const pool = JSON.stringify({ credential_pool: { nous: [{ access_token: keyed.key }] } });
  world.installHermes(
    'bin/hermes',
    `[ "$3" = model ] && { echo 'model: {provider: bedrock, default: opus}' > "$HERMES_HOME/config.yaml"; exit; }
[ "$3" = auth ] && { echo "Running $*"; read code; [ "$code" = 1234 ] || exit 1; echo '${pool}' > "$HERMES_HOME/auth.json"; exit; }`,
  );
  const app = await launch();
  const { form, provider, model } = formOf(app);
  await app.send('My first words');
  await expect(form).toContainText('Your message is sent');

  await provider.fill('nous');
  await model.fill('hermes-4');
  await checkScreen(app, 'sign-in', '.chat-news');
  await app.button('Sign in').click();
  await expect(app.terminal).toContainText('Running -p default auth add nous --type oauth');
  await app.page.keyboard.type('wrong\n');
  await app.button('Restart').click();
  await expect(app.terminal).toContainText(/Running.*Running/s);
  await app.page.keyboard.type('1234\n');
  await app.finished('You said: My first words');
  await expect(app.composer).toBeVisible();
  expect(world.read(CONFIG)).toBe('model:\n  provider: nous\n  default: hermes-4\n');

  await app.palette('Set up a provider');
  await expect(provider).toBeFocused();
  await expect(form).toContainText('Hermes is signed in to it.');
  await app.page.keyboard.type('bedrock');
  await app.page.keyboard.press('Enter');
  await expect(form).toContainText('It needs more than a key.');
  await app.page.keyboard.press('Enter');
  await expect.poll(() => JSON.stringify(world.received('session/set_model'))).toContain('bedrock:opus');
  await expect(app.composer).toBeVisible();
  await expect(form).toBeHidden();
});

test("without Hermes's Python the form takes no key, and the chat goes on when a provider is set up elsewhere", async ({
  world,
  launch,
}) => {
  world.faults({ needsModel: true });
  const app = await launch();
  const { form, provider, key } = formOf(app);
  await app.send('My first words');
  await expect(form).toContainText(/Your message is sent.*needs Hermes's Python.*takes no key/s);
  await provider.fill('custom');
  await expect(key).toHaveCount(0);
  await checkScreen(app, 'limited', '.chat-news');
  world.write(CONFIG, 'model: {provider: nous, default: hermes-4}\n');
  await app.finished('You said: My first words');
});

/** Gives an environment with a `curl` first on the PATH that fails once, and then prints an installer for the stand-in. */
function mockInstaller(world: World) {
  const hermes = world.installHermes('elsewhere/hermes');
  world.program(
    'bin/curl',
    `[ -e "$HOME/asked" ] || { echo "$*" > "$HOME/asked"; echo 'No route' >&2; exit 7; }
echo 'mkdir -p ~/.local/bin; cp ${hermes} ~/.local/bin'`,
  );
  // A server's helper puts ahead of the PATH each usual folder that it lacks.
  const path = `${world.bin}:${world.home}/.local/bin:/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin`;
  world.write('.profile', `export PATH=${path}\n`);
  // Should any other `curl` run after all, it gets no further than a closed port here.
  return { PATH: path, https_proxy: 'http://127.0.0.1:1' };
}

for (const overSsh of [false, true]) {
  test(`with no Hermes ${overSsh ? 'on a server' : 'here'}, its installer runs in the terminal and the chat starts`, async ({
    world,
    serve,
    launch,
  }) => {
    const env = mockInstaller(world);
    const server = overSsh ? await serve({ env }, world) : null;
    for (const path of ['bin/hermes', '.local/bin/hermes']) rmSync(join(world.home, path), { force: true });
    const app = await launch(server?.flags ?? { env });
    await expect(app.main).toContainText(INSTALL);
    await app.composer.fill('Typed before');
    await app.button('Copy the install command').click();
    await expect.poll(() => app.clipboard()).toBe(INSTALL);
    await checkEveryWay(app, 'missing');
    await app.button('Install in the terminal').click();
    await expect(app.terminal).toContainText('No route');
    expect(world.read('asked')).toBe('-fsSL https://hermes-agent.nousresearch.com/install.sh\n');
    await app.button('Restart').click();
    await app.ready();
    await app.composer.press('Enter');
    await app.finished('You said: Typed before');
  });
}

test('a wrong command can be cleared, and a Hermes from another terminal is found when the focus comes back', async ({
  world,
  launch,
}) => {
  const app = await launch({ env: { PATH: '/usr/bin:/bin' } });
  await expect(app.main).toContainText(INSTALL);
  await app.page.getByLabel('Path to hermes').fill('/no/such/hermes');
  await app.button('Retry').click();
  await app.button('Clear it and search').waitFor();
  await checkScreen(app, 'wrong-command', '.chat-news');
  await app.button('Clear it and search').click();
  await expect(app.main).toContainText('Hermes was not found.');
  world.installHermes('.local/bin/hermes');
  // With no window manager, the display never moves the focus.
  await app.page.evaluate(() => dispatchEvent(new Event('focus')));
  await app.ready();
});
