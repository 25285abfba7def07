import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '../support/app.ts';
import { HermesDialog } from '../support/hermes-dialog.ts';
import { checkScreen } from '../support/screens.ts';
import type { World } from '../support/world.ts';
import { test } from './real.ts';

async function cli({ home, project }: World, profile: string, ...args: string[]) {
  const env = { HOME: home, PATH: '/usr/bin:/bin', COLUMNS: '200' };
  const running = promisify(execFile)(process.env.HERMES_BIN!, ['-p', profile, ...args], { env, cwd: project });
  running.child.stdin?.end();
  return (await running).stdout;
}

for (const [overSsh, profile] of [
  [false, 'default'],
  [true, 'default'],
  [true, 'work'],
] as const) {
  test.describe(`${overSsh ? 'over SSH' : 'locally'}, in the profile ${profile}`, () => {
    test.use({ extended: true, overSsh });
    const home = profile === 'default' ? '.hermes' : `.hermes/profiles/${profile}`;

    test.beforeEach(({ world }) => {
      world.write(`${home}/config.yaml`, `# My own words\n${world.read('.hermes/config.yaml')}`);
      world.write(`${home}/.env`, world.read('.hermes/.env'));
      world.write('.hermes/active_profile', profile);
    });

    test("changes of memory and SOUL.md reach the model in Hermes's CLI", async ({ world, model, launch }) => {
      world.write(`${home}/memories/MEMORY.md`, 'Uses tabs\n§\nUses tabs in Go files\n§\nDeploys on Fridays');
      model.scripts.remember = () => [
        {
          calls: [
            { name: 'memory', args: { action: 'add', target: 'memory', content: 'Hermes wrote this meanwhile' } },
          ],
        },
        { text: 'Noted.' },
      ];
      const app = await launch();
      const dialog = new HermesDialog(app);
      await app.ready();
      await dialog.open('Memory');
      await expect(app.dialog).toContainText(`Profile: ${profile}`);
      await expect(dialog.notes).toContainText('of 2,200 characters');
      await expect(dialog.soul.getByRole('textbox')).toHaveValue(/Hermes/);
      await dialog.entryButton('Uses tabs', 'Edit').click();
      await dialog.notes.getByRole('textbox').fill('Uses spaces');
      await cli(world, profile, 'chat', '-q', 'Keep this #remember');
      await app.button('Save').click();
      await expect(dialog.entryButton('Hermes wrote this meanwhile', 'Edit')).toBeVisible();
      await dialog.entryButton('Deploys on Fridays', 'Remove').click();
      await expect(app.button('Undo')).toBeVisible();
      await dialog.addEntry(dialog.aboutYou, 'Lives in 京都');
      await dialog.saveSoul('Speak like a ship’s captain.');

      await dialog.notes.getByRole('button', { name: 'Add entry' }).click();
      await dialog.notes.getByRole('textbox').fill('Too long. '.repeat(220));
      await app.button('Save').click();
      await expect(dialog.notes.getByRole('alert')).toContainText(/would exceed the limit\.Nothing was changed/);
      await checkScreen(app, 'memory', '[role=dialog]');

      await cli(world, profile, 'chat', '-q', 'From the CLI');
      const { messages } = model.requests.findLast((request) =>
        JSON.stringify(request.messages).includes('From the CLI'),
      )!;
      const system = JSON.stringify(messages[0]);
      expect(system).toContain(String.raw`Uses spaces\n§\nUses tabs in Go files\n§\nHermes wrote this meanwhile`);
      expect(system).toContain('Lives in 京都');
      expect(system).toContain('Speak like a ship’s captain.');
      expect(system).not.toContain('Deploys on Fridays');

      // This chat's agent was started before the changes, but nothing has been said in it.
      await app.page.keyboard.press('Escape');
      await app.ask('From the window');
      expect(JSON.stringify(model.requests.at(-1)!.messages[0])).toContain('Lives in 京都');
      expect(existsSync(join(world.hermesHome, 'memories/USER.md'))).toBe(profile === 'default');
    });

    test("a skill's switch is seen by `hermes skills list` and by the chat", async ({ world, model, launch }) => {
      const skill = 'systematic-debugging';
      const listed = async () =>
        new RegExp(`${skill} .*?(\\w+abled)`).exec(await cli(world, profile, 'skills', 'list'))?.[1];
      const before = world.read(`${home}/config.yaml`);
      const app = await launch();
      const dialog = new HermesDialog(app);
      const commands = app.page.getByRole('listbox', { name: 'Commands' });
      await app.ready();
      await app.composer.fill('/s');
      await expect(commands).toContainText(skill);
      await app.composer.fill('');
      await dialog.open('Skills');
      await expect(dialog.switchOf(skill)).toBeChecked();
      await checkScreen(app, 'skills', '[role=dialog]');
      await app.dialog.getByRole('searchbox').fill('sysdebug');
      await dialog.switchOf(skill).click();
      await expect(app.dialog).toContainText('This skill is off');
      expect(await listed()).toBe('disabled');
      expect(world.read(`${home}/config.yaml`)).toBe(`${before}skills:\n  disabled: [${skill}]\n`);
      await app.page.keyboard.press('Escape');
      await app.composer.fill('/s');
      await expect(commands).toContainText('/steer');
      await expect(commands).not.toContainText(skill);

      await app.composer.fill('the flaky test');
      await dialog.open('Skills');
      await app.dialog.getByRole('searchbox').fill('sysdebug');
      await expect(app.dialog.getByRole('heading', { name: 'Systematic Debugging' })).toBeVisible();
      await dialog.switchOf(skill).click();
      await app.button('Use in a chat').click();
      await expect(app.composer).toBeFocused();
      await app.page.keyboard.press('Enter');
      await expect.poll(() => model.lastSeen()).toMatch(new RegExp(`invoked the ..${skill}.*the flaky test`));
      expect(await listed()).toBe('enabled');
    });
  });
}
