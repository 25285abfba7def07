import { expect, test, type Window } from '../support/app.ts';
import { checkControls } from '../support/controls.ts';
import { HermesDialog } from '../support/hermes-dialog.ts';
import { givePython } from '../support/hermes-python.ts';
import { checkScreen, setTheme } from '../support/screens.ts';
import { installSkill } from '../support/skills.ts';

const [NOTES, SOUL, CONFIG] = ['.hermes/memories/MEMORY.md', '.hermes/SOUL.md', '.hermes/config.yaml'];

async function checkLooks(app: Window, name: string) {
  for (const width of [480, 1400]) {
    await app.resize(width, 860);
    for (const theme of ['dark', 'light'] as const) {
      await setTheme(app, theme);
      await checkScreen(app, `${name}-${width}-${theme}`, '[role=dialog]');
    }
    expect(await app.dialog.getByRole('tabpanel').evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
  }
}

test("memory is changed by keyboard, and neither Hermes's writes nor unsaved words are lost", async ({
  world,
  launch,
}) => {
  givePython(world);
  world.write(CONFIG, 'memory: {memory_char_limit: 100, user_profile_enabled: false, provider: honcho}\n');
  world.write(NOTES, 'Likes tea\n§\n<b>Deploys</b> on Fridays');
  world.write(SOUL, 'Be brief.\n');
  const app = await launch();
  const { keyboard } = app.page;
  const dialog = new HermesDialog(app);
  const { notes, soul } = dialog;
  await dialog.open('Memory');
  await expect(app.dialog).toContainText('This computer · Profile: default');
  await expect(app.dialog).toContainText('Changes reach new chats only');
  await expect(app.dialog).toContainText('the provider “honcho”');
  await expect(dialog.aboutYou).toContainText('switched off');
  await expect(notes.getByRole('listitem')).toHaveText(['Likes tea', '<b>Deploys</b> on Fridays']);
  await expect(notes).toContainText('37 of 100 characters');
  await checkLooks(app, 'memory');

  await test.step('a refusal, another tab and a closed dialog keep the words', async () => {
    const long = 'Far too long. '.repeat(6);
    await notes.getByRole('button', { name: 'Add entry' }).press('Enter');
    await keyboard.insertText(long);
    await expect(notes).toContainText('23 over the limit');
    await keyboard.press('Control+Enter');
    await expect(notes.getByRole('alert')).toContainText('Hermes did not save the entry: That makes 123/100 chars.');
    await checkLooks(app, 'refused');
    await dialog.show('Skills');
    await expect(app.dialog).toContainText('No skills are installed yet');
    await keyboard.press('Escape');
    await dialog.open('Memory');
    await expect(notes.getByRole('textbox', { name: 'New entry' })).toHaveValue(long);
    await notes.getByRole('button', { name: 'Discard' }).press('Enter');
    await expect(notes.getByRole('button', { name: 'Add entry' })).toBeFocused();
  });

  await test.step('an entry that Hermes changes during the edit stays', async () => {
    await dialog.entryButton('Likes tea', 'Edit').press('Enter');
    await keyboard.type(' and cake');
    world.write(NOTES, 'Likes tea with milk');
    await keyboard.press('Control+Enter');
    await expect(notes.getByRole('alert')).toContainText('changed or removed since it was shown');
    await notes.getByRole('button', { name: 'Save as a new entry' }).press('Enter');
    await expect(dialog.entryButton('Likes tea and cake', 'Edit')).toBeFocused();
    expect(world.read(NOTES)).toBe('Likes tea with milk\n§\nLikes tea and cake');
  });

  await test.step('a removal can be undone', async () => {
    await keyboard.press('Tab');
    await keyboard.press('Enter');
    await expect(notes.getByRole('button', { name: 'Undo' })).toBeFocused();
    expect(world.read(NOTES)).toBe('Likes tea with milk');
    await keyboard.press('Enter');
    await expect(notes.getByRole('listitem')).toHaveText(['Likes tea with milk', 'Likes tea and cake']);
  });

  await test.step('SOUL.md shows both versions, and is replaced only on request', async () => {
    const field = soul.getByRole('textbox', { name: 'SOUL.md' });
    await field.fill('Be kind.\n');
    world.write(SOUL, 'Be brief. Use metric units.\n');
    await keyboard.press('Control+Enter');
    await expect(soul.getByRole('alert')).toContainText('has changed since you began');
    await expect(soul.locator('pre')).toHaveText('Be brief. Use metric units.');
    await keyboard.press('Control+Enter');
    await expect(soul.getByRole('button', { name: 'Discard' })).toBeInViewport();
    await checkLooks(app, 'conflict');
    await app.resize(960, 860);
    await app.zoom(200);
    await checkControls(app, 'conflict');
    expect(world.read(SOUL)).toBe('Be brief. Use metric units.\n');
    await expect(field).toHaveValue('Be kind.\n');
    await soul.getByRole('button', { name: 'Replace it with mine' }).press('Enter');
    await expect(soul.getByRole('button')).toHaveCount(0);
    expect(world.read(SOUL)).toBe('Be kind.\n');
  });
});

test('on a server, a skill is found, read, switched and used by keyboard', async ({ world, launch, serve }) => {
  const { flags } = await serve({}, world);
  givePython(world, { extended: true });
  world.program('.local/bin/hermes', `exec ${world.home}/venv/bin/hermes "$@"`);
  world.write(CONFIG, '# Mine\n');
  installSkill(world, 'deploy', { description: 'Ship a build to the staging server' });
  installSkill(world, 'release-notes', {
    text: '# Notes\n\nWrite **plainly**. <img src=x onerror=alert(1)>\n\n```sh\ngit log\n```',
  });
  const app = await launch(flags);
  const { keyboard } = app.page;
  const dialog = new HermesDialog(app);
  const rows = app.dialog.getByRole('list', { name: 'Skills' }).getByRole('listitem');
  const search = app.dialog.getByRole('searchbox', { name: 'Search skills' });
  await app.ready();
  await dialog.open('Skills');
  await expect(app.dialog).toContainText('testbox · Profile: default');
  await search.fill('staging');
  await expect(rows).toHaveText([/^deploy/]);
  await search.fill('zzz');
  await expect(app.dialog).toContainText('No skill matches “zzz”');
  await search.fill('');
  for (const key of ['ArrowDown', 'Tab', 'Space']) await keyboard.press(key);
  await expect(app.dialog).toContainText('1 of 2 on');
  expect(world.read(CONFIG)).toBe('# Mine\nskills:\n  disabled: [deploy]\n');
  await expect(app.button('Use in a chat')).toBeDisabled();

  await test.step('a refused switch goes back', async () => {
    world.write(CONFIG, 'skills: [');
    await keyboard.press('Space');
    await expect(app.dialog.getByRole('alert')).toContainText('config.yaml could not be read');
    await expect(dialog.switchOf('deploy')).not.toBeChecked();
    world.write(CONFIG, 'skills: {disabled: [deploy]}');
  });

  await keyboard.press('Escape');
  await app.composer.fill('/');
  const commands = app.page.getByRole('listbox', { name: 'Commands' });
  await expect(commands).toContainText('/release-notes');
  await expect(commands).not.toContainText('/deploy');

  await app.composer.fill('for 2.4');
  await dialog.open('Skills');
  await expect(rows).toHaveCount(2);
  await checkLooks(app, 'skills');
  await search.fill('rlsnt');
  await keyboard.press('Enter');
  const reader = app.dialog.getByRole('region', { name: 'release-notes' });
  await expect(reader.locator('strong')).toHaveText('plainly');
  await expect(reader.locator('img')).toHaveCount(0);
  await checkLooks(app, 'skill');
  await test.step('at 200% zoom, the list and the skill take turns', async () => {
    await app.resize(960, 860);
    await app.zoom(200);
    await app.button('All skills').press('Enter');
    await expect(rows.getByRole('button')).toBeFocused();
    await checkControls(app, 'skills');
    await rows.getByRole('button').press('Enter');
    await expect(app.button('Use in a chat')).toBeInViewport({ ratio: 1 });
    await checkControls(app, 'skill');
    await reader.focus();
  });
  for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
  await expect(app.composer).toHaveValue('/release-notes for 2.4');
  await expect(app.composer).toBeFocused();
});

test('with no Python the pages say so, and SOUL.md can still be edited', async ({ world, app }) => {
  const dialog = new HermesDialog(app);
  await dialog.open('Memory');
  await expect(app.dialog.getByRole('alert')).toContainText("needs Hermes's Python to read its memory");
  await expect.poll(() => world.received('session/new')).toHaveLength(1);
  await dialog.saveSoul('Be brief.');
  expect(world.read(SOUL)).toBe('Be brief.');
  // The chat in which nothing has been said starts again, and so reads the change.
  await expect.poll(() => world.received('session/new')).toHaveLength(2);
  await dialog.show('Skills');
  await expect(app.dialog.getByRole('alert')).toContainText("needs Hermes's Python to list its skills");
  givePython(world);
  await app.button('Try again').click();
  await expect(app.dialog).toContainText('No skills are installed yet');
});

test('the demo has sample memory, and the skills that its chats offer', async ({ launch }) => {
  const app = await launch({ args: ['--demo'] });
  const dialog = new HermesDialog(app);
  await dialog.open('Memory');
  await expect(app.dialog).toContainText('These are samples');
  await dialog.addEntry(dialog.aboutYou, 'Lives by the sea');
  await dialog.show('Skills');
  await dialog.switchOf('plan').click();
  await expect(app.dialog).toContainText('2 of 3 on');
  await app.dialog.getByRole('button', { name: /^humanizer/ }).click();
  await app.button('Use in a chat').click();
  await expect(app.composer).toHaveValue('/humanizer ');
  await app.composer.fill('/');
  const commands = app.page.getByRole('listbox', { name: 'Commands' });
  await expect(commands).toContainText('/humanizer');
  await expect(commands).not.toContainText('/plan');
});

test('unsaved words of an entry and of a job outlast a restart, until they are discarded', async ({
  world,
  launch,
}) => {
  givePython(world);
  const entryOf = (app: Window) => app.dialog.getByRole('textbox', { name: 'New entry' });
  const first = await launch();
  await new HermesDialog(first).open('Memory');
  await new HermesDialog(first).notes.getByRole('button', { name: 'Add entry' }).click();
  await entryOf(first).fill('Half a note');
  await new HermesDialog(first).show('Scheduled');
  await first.button('New job').click();
  await first.dialog.getByRole('textbox', { name: 'Prompt' }).fill('Half a prompt');
  await first.quit();

  const second = await launch();
  await new HermesDialog(second).open('Memory');
  await expect(entryOf(second)).toHaveValue('Half a note');
  await second.button('Discard').click();
  await new HermesDialog(second).show('Scheduled');
  await expect(second.dialog.getByRole('textbox', { name: 'Prompt' })).toHaveValue('Half a prompt');
  await second.quit();

  const third = await launch();
  await new HermesDialog(third).open('Memory');
  await expect(new HermesDialog(third).notes.getByRole('button', { name: 'Add entry' })).toBeVisible();
  await expect(entryOf(third)).toBeHidden();
});
