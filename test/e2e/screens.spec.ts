import { expect, test } from '../support/app.ts';
import { checkControls } from '../support/controls.ts';
import { noisePng } from '../support/images.ts';
import { checkScreen } from '../support/screens.ts';

for (const [theme, width, zoom] of [
  ['light', 1400, 100],
  ['dark', 1400, 100],
  ['light', 480, 100],
  ['dark', 960, 200],
] as const) {
  test(`every screen passes axe and has its controls in reach, ${theme} at ${width} px and ${zoom}%`, async ({
    world,
    launch,
  }) => {
    world.seed('t', ['From my phone', 'Noted'], { title: 'Trip plan', source: 'telegram' });
    world.write('.hermes/config.yaml', 'mcp_servers:\n  fetch: {command: no-such-program}\n');
    world.faults({ stderr: "[WARNING] tools.mcp_tool: Failed to connect to MCP server 'fetch': gone\n" });
    const app = await launch();
    const { page } = app;
    await app.button('Settings').click();
    await app.dialog.getByLabel('Theme').selectOption(theme);
    await app.button('Close').click();
    await app.resize(width, 860);
    await app.zoom(zoom);
    const check = async (screen: string) => {
      await checkScreen(app, screen);
      await checkControls(app, screen);
    };
    const checkDialog = async (command: string, then?: () => Promise<void>) => {
      await app.palette(command);
      await expect(page.getByRole('dialog', { name: command })).toBeVisible();
      await then?.();
      await check(command);
      await app.button('Close').click();
    };

    await app.ready();
    await check('empty');
    await app.button('Dismiss').click();
    await app.ask('Plan it #markdown', 'all set');
    await expect(page.locator('.code span[style]').first()).toBeVisible();
    await check('markdown');
    await app.ask('#plan', 'plan is ready');
    await app.ask('#status401', 'API key');
    await app.ask('Check the notes #tools', 'three lines');
    await check('folded');
    await app.unfold();
    await app.card('EXECUTE echo').getByRole('button').click();
    await check('tools');
    await app.send('Fix the notes #edit');
    await app.send('A queued message');
    await expect(app.sheet).toBeFocused();
    await check('permission');
    await app.button('Stop').click();
    await app.ready();
    await app.attach(world.write('shot.png', noisePng(40, 40)));
    await expect(app.button('Remove shot.png')).toBeVisible();
    await app.composer.fill('/');
    await check('commands');
    await expect(app.button('Jump to latest')).toBeHidden();
    await app.composer.fill('');

    await page.keyboard.press('Control+k');
    await expect(page.getByRole('option').first()).toBeVisible();
    await check('palette');
    await page.keyboard.press('Escape');
    for (const command of ['Keyboard shortcuts', 'Logs', 'Waiting requests', 'Compact into a fresh chat'])
      await checkDialog(command);
    await checkDialog('Servers', () => app.button('Add a server').click());
    await app.button('Close').click();
    for (const [tools, reasoning] of [
      ['card', 'disclosure'],
      ['chip', 'inline'],
      ['hidden', 'hidden'],
    ]) {
      await checkDialog('Settings', async () => {
        await app.dialog.getByLabel('Tool calls').selectOption(tools!);
        await app.dialog.getByLabel('Reasoning').selectOption(reasoning!);
      });
      await check(tools!);
    }
    if (width < 1400) {
      for (const pane of ['Sessions', 'Inspector']) {
        await app.button(`${pane} pane`).click();
        await check(pane);
        await app.button('Back to chat').click();
      }
    }
    await app.palette('Trip plan');
    await expect(app.main).toContainText('began in Telegram');
    await check('other-source');
    await page.getByRole('tab', { name: 'Terminal' }).click();
    await expect(app.terminal).toContainText('stand-in');
    await check('terminal');
  });
}
