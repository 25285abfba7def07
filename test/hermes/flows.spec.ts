import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { minorOf } from '../../src/main/hermes/quirks.ts';
import { expect } from '../support/app.ts';
import { chooseInRing } from '../support/context-menu.ts';
import { noisePng } from '../support/images.ts';
import { processesWith } from '../support/processes.ts';
import { releaseIn, test } from './real.ts';

for (const overSsh of [false, true]) {
  test.describe(overSsh ? 'over SSH' : 'on this computer', () => {
    test.use({ overSsh });

    test('Markdown, tools, permissions and edits', async ({ world, app }) => {
      await app.ask('Plan #markdown', 'all set');
      await expect(app.transcript.getByRole('table')).toBeVisible();
      await expect(app.button(/REASONING/)).toBeVisible();
      await app.ask('Check #tools', 'three lines');
      await app.unfold();
      await expect(app.transcript.locator('.tool-state')).toHaveText(['Done', 'Done', 'Done', 'Failed, exit 2']);

      world.write('project/build/out', '');
      for (const [key, status, isKept] of [
        ['2', 'Denied', true],
        ['1', 'Done', false],
      ] as const) {
        await app.send('Clean #risky');
        await expect(app.sheet).toBeFocused();
        await app.page.keyboard.press(key);
        await expect(app.button('Stop')).toBeHidden();
        await expect(app.card('EXECUTE rm').last()).toContainText(status);
        expect(existsSync(join(world.project, 'build'))).toBe(isKept);
      }

      await app.send('Fix #edit');
      await app.sheet.getByRole('button', { name: 'Allow edit' }).click();
      await expect(app.sheet).toContainText('new.txt');
      await app.sheet.getByRole('button', { name: 'Deny' }).click();
      await app.finished('Both edits');
      await expect(app.card('EDIT notes.txt')).toContainText('Done');
      await expect(app.card('EDIT new.txt')).toContainText('Denied');
      expect(world.read('project/notes.txt')).toContain('BETA');
    });

    test('Stop during a tool, another prompt, and a bad key', async ({ app }) => {
      await app.ask('Warm up');
      await app.send('Hold #wait20');
      await expect(app.card('EXECUTE sleep')).toContainText('quiet for');
      await app.button('Stop').click();
      await app.ask('Still there?');
      await expect(app.card('EXECUTE sleep')).toContainText('Stopped');
      await app.ask('Fail #status401', 'API key');
      await app.ask('Recovered');
      await expect(app.bubbles).toHaveText(['Warm up', 'Hold #wait20', 'Still there?', 'Fail #status401', 'Recovered']);
    });

    test('resume after a relaunch and after a killed agent', async ({ world, model, launch }) => {
      const first = await launch();
      await first.ask('Remember blue');
      await first.quit();
      const app = await launch({ again: true });
      await app.send('Count #slow3000');
      await expect(app.transcript).toContainText('w9');
      expect(model.lastSeen()).toContain('Remember blue');
      const agent = Number(world.read('agents').trim().split('\n').at(-1));
      const ours = (await processesWith(`HOME=${world.home}`)).map(({ pid }) => pid);
      expect(ours, 'the id to kill belongs to this test').toContain(agent);
      process.kill(agent, 'SIGKILL');
      await expect(app.transcript).toContainText('Interrupted');
      await app.ask('Go on');
      await expect(app.bubbles).toHaveText(['Remember blue', 'Count #slow3000', 'Go on']);
      await expect(app.transcript).toContainText('w0 w1');
    });

    test('a chat that was compacted into a child session goes on in that child', async ({ world, model, launch }) => {
      const first = await launch();
      await first.ask('Makes the database');
      await first.quit();
      world.seedChain(
        'long',
        [
          ['Before', 'Noted'],
          ['Only in the child', 'Noted too'],
        ],
        'Chain',
      );
      const app = await launch();
      await app.open('Chain');
      await app.ask('Go on');
      expect(model.lastSeen()).toMatch(/Only in the child.*Go on/);
      await expect(app.bubbles).toHaveText(['Before', 'Only in the child', 'Go on']);
    });

    test('search, rename, fork and delete', async ({ app }) => {
      await app.ask('About 日本語 grammar');
      await app.page.getByRole('searchbox').fill('日本語');
      await expect(app.sessions.getByRole('listitem')).toHaveText([/You said: About 日本語/]);
      await app.page.getByRole('searchbox').fill('');
      await app.palette('Rename');
      await app.dialog.getByRole('textbox').fill('-my title');
      await app.page.keyboard.press('Enter');
      await app.rowMenu('-my title', 'Fork');
      await expect(app.page.getByText('This is the fork')).toBeVisible();
      await expect(app.sessions.getByRole('listitem')).toHaveCount(2);
      await app.ask('In the fork');
      await expect(app.bubbles).toHaveText(['About 日本語 grammar', 'In the fork']);
      await app.rowMenu('-my title', 'Delete');
      await app.dialog.getByRole('button', { name: 'Delete' }).click();
      await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
    });

    test('steer, the queue, and guidance that comes too late', async ({ model, app }) => {
      await app.send('Hold #wait6');
      await expect(app.card('EXECUTE sleep')).toBeVisible();
      await app.send('/steer be brief');
      await app.send('Count #slow400');
      await expect(app.transcript).toContainText('w9');
      expect(model.lastSeen()).toContain('be brief');
      await app.send('/steer too late');
      await app.finished('You said: too late');
      await expect(app.bubbles.last()).toHaveText('too late');
      await app.transcript.press('Home');
      await expect(app.bubbles.first()).toHaveText('Hold #wait6');
      await expect(app.transcript.locator('.guidance')).toHaveText(['GUIDANCE be brief']);
      await expect(app.transcript).not.toContainText('Steer queued');
    });

    test('an image, a model switch and both compactions', async ({ world, model, app }) => {
      await app.attach(world.write('shot.png', noisePng(64, 64)));
      await expect(app.button('Remove shot.png')).toBeVisible();
      await app.ask('What is this?', 'You said');
      expect(model.lastSeen()).toMatch(/image/);
      await app.ask('Two');
      await expect(app.bubbles).toHaveText(['What is this?', 'Two']);

      await app.button(/^Model: (?:Custom endpoint · )?scripted$/).click();
      await app.page.getByRole('combobox', { name: 'Search models' }).fill('custom:scripted-large');
      await app.page.keyboard.press('Enter');
      await expect(app.button(/Model: .*scripted-large/)).toBeVisible();
      await app.ask('Three');
      expect(model.requests.at(-1)!.model).toBe('scripted-large');

      await chooseInRing(app, 'Compress');
      await app.dialog.getByRole('button', { name: 'Compress' }).click();
      await app.finished('Context compressed');
      await chooseInRing(app, 'Compact');
      await app.button('Summarise').click();
      await app.page.getByRole('textbox', { name: 'Carry-over' }).fill('We chose green.');
      await app.ask('Go on');
      expect(model.lastSeen()).toContain('We chose green.');
      expect(model.lastSeen()).not.toContain('Three');
    });

    test('a hand-over to the terminal and back', async ({ model, app }) => {
      await app.ask('Here');
      await app.send('/terminal');
      await expect(app.terminal).toContainText('❯');
      await app.page.keyboard.type('There', { delay: 30 });
      await expect(app.terminal).toContainText('❯ There');
      await app.page.keyboard.press('Enter');
      await expect(app.terminal).toContainText('You said: There');
      await app.page.getByRole('tab', { name: 'Chat' }).click();
      await expect(app.transcript).toContainText('You said: There');
      await app.ask('Back');
      expect(model.lastSeen()).toMatch(/Here.*There.*Back/);
      await expect(app.bubbles).toHaveText(['Here', 'There', 'Back']);
    });

    test('a broken MCP server is named, and disabling it mends the start', async ({ world, launch }) => {
      world.write(
        '.hermes/config.yaml',
        `${world.read('.hermes/config.yaml')}mcp_servers:\n  gone:\n    command: no-such-program\n`,
      );
      const app = await launch();
      // From 0.20, Hermes gives up on a missing program at once.
      if (minorOf(releaseIn(world)) < 20) await expect(app.main).toContainText('retrying the MCP server gone');
      await expect(app.main).toContainText(/gone failed, and added \d+s to startup. no-such-program is not installed/);
      await app.button('Disable gone').click();
      await expect(app.main).not.toContainText('MCP server');
      await app.ask('Hello');
      await expect(app.main).not.toContainText('MCP server');
    });

    test('with no model, the picker saves one that Hermes then uses', async ({ world, model, launch }) => {
      world.write('.hermes/config.yaml', world.read('.hermes/config.yaml').replace('default: scripted, ', ''));
      // Hermes would take a model from the list of a local endpoint.
      model.listed.length = 0;
      const app = await launch();
      await app.main.getByRole('combobox', { name: 'Model' }).fill('scripted-large');
      await app.button('Save and continue').click();
      await app.ready();
      await app.ask('Hello');
      expect(model.requests.at(-1)!.model).toBe('scripted-large');
    });
  });
}
