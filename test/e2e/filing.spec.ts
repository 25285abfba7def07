import { expect, test, type Window } from '../support/app.ts';
import { checkControls } from '../support/controls.ts';
import { checkScreen, setTheme } from '../support/screens.ts';
import { toastsOf } from '../support/undo.ts';
import type { World } from '../support/world.ts';

const HOUR = 60 * 60;

const titlesOf = (app: Window) => app.sessions.locator('.session-title');
const opener = (app: Window, title: string) => app.row(title).getByRole('button').first();
const headingOf = (app: Window) => app.main.getByRole('heading', { level: 1 }).first();

/** The newest first. Each chat's id is its title. */
function seed(world: World, ...titles: string[]) {
  titles.forEach((title, place) => world.seed(title, ['Hi', 'Ho'], { title, at: Date.now() / 1000 - 60 - place }));
}

async function checkBothThemes(app: Window, name: string, within = 'nav') {
  for (const theme of ['dark', 'light'] as const) {
    await setTheme(app, theme);
    await checkScreen(app, `${name}-${theme}`, within);
  }
}

test('a chat is archived from its menu by keyboard, and comes back by Undo, from the archive, or with a message', async ({
  world,
  launch,
}) => {
  seed(world, 'Alpha', 'Beta');
  world.seed('t', ['Hi', 'Ho'], { title: 'Trains', source: 'telegram', at: Date.now() / 1000 - 30 * HOUR });
  const app = await launch();
  const { keyboard } = app.page;
  await expect(app.row('Alpha')).toHaveText(/^Alphaproject · \d+:\d\d/);
  await expect(app.row('Trains')).toContainText('Telegram · ');

  const items = app.page.getByRole('menuitem');
  await app.row('Alpha').getByRole('button', { name: 'More actions' }).click();
  await expect(items.first()).toHaveText('Open beside');
  const names = await items.allTextContents();
  await keyboard.press('Escape');
  await expect(items).toHaveCount(0);
  for (const open of [() => app.row('Alpha').click({ button: 'right' }), () => keyboard.press('ContextMenu')]) {
    await open();
    await expect(items).toHaveText(names);
    await expect(app.page.getByRole('menu')).toBeFocused();
    await keyboard.press('Escape');
    await expect(opener(app, 'Alpha')).toBeFocused();
  }
  await keyboard.press('Shift+F10');
  await expect(app.page.getByRole('menu')).toBeFocused();
  await checkBothThemes(app, 'menu', '[role=menu]');
  await keyboard.press('a');
  await expect(items.filter({ hasText: 'Archive' })).toBeFocused();
  await keyboard.press('Enter');
  await expect(titlesOf(app)).toHaveText(['Beta', 'Trains']);
  await expect(opener(app, 'Beta')).toBeFocused();
  await expect(toastsOf(app)).toContainText('Archived “Alpha”');
  await checkBothThemes(app, 'undo', '.toasts');
  await keyboard.press('Control+z');
  await expect(titlesOf(app)).toHaveText(['Alpha', 'Beta', 'Trains']);

  await app.open('Beta');
  await app.composer.fill('Half a thought');
  await keyboard.press('Control+Shift+x');
  await expect(headingOf(app)).toHaveText('New chat');
  await expect(app.composer).toBeFocused();
  await toastsOf(app).getByRole('button', { name: 'Undo' }).click();
  await expect(app.composer).toHaveValue('Half a thought');
  await app.rowMenu('Beta', 'Archive');
  await app.rowMenu('Trains', 'Archive');
  await expect(titlesOf(app)).toHaveText(['Alpha']);
  await app.quit();

  const again = await launch();
  await expect(titlesOf(again)).toHaveText(['Alpha']);
  await again.page.getByRole('searchbox').fill('trains');
  await expect(again.sessions.getByRole('listitem')).toHaveText([/^TrainsArchived/]);
  await again.menu('archived');
  await expect(titlesOf(again)).toHaveText(['Beta', 'Trains']);
  await expect(again.button('Back to chats')).toBeFocused();
  await checkBothThemes(again, 'archive');
  await again.rowMenu('Trains', 'Unarchive');
  await again.open('Beta');
  await again.ask('Back to work');
  await expect(again.sessions).toContainText('No archived chats.');
  await again.button('Back to chats').click();
  await expect(titlesOf(again)).toHaveText(['Beta', 'Alpha', 'Trains']);
});

test('several chats are pinned, archived or deleted together, and one that fails is named', async ({
  world,
  launch,
}) => {
  seed(world, 'One', 'Two', 'Three', 'Four', 'Five');
  world.db.sqlite.exec(`CREATE TRIGGER refuse BEFORE DELETE ON messages WHEN old.session_id = 'Four'
    BEGIN SELECT raise(ABORT, 'refused'); END`);
  const app = await launch();
  const { keyboard } = app.page;
  const bar = app.sessions.getByRole('group', { name: 'Selected chats' });
  const selected = app.sessions.getByRole('button', { pressed: true }).locator('.session-title');
  await opener(app, 'Two').click({ modifiers: ['Control'] });
  await opener(app, 'Four').click({ modifiers: ['Shift'] });
  await opener(app, 'Three').click({ modifiers: ['Control'] });
  await expect(selected).toHaveText(['Two', 'Four']);
  await expect(headingOf(app)).toHaveText('New chat');
  await checkBothThemes(app, 'selected');
  await bar.getByRole('button', { name: 'Pin' }).click();
  await expect(titlesOf(app)).toHaveText(['Two', 'Four', 'One', 'Three', 'Five']);

  await opener(app, 'Two').press('Control+a');
  await expect(bar).toContainText('5 selected');
  await keyboard.press('Escape');
  await expect(bar).toBeHidden();
  await keyboard.press('Shift+ArrowDown');
  await keyboard.press('ArrowDown');
  await keyboard.press('ArrowDown');
  await keyboard.press('Control+Space');
  await expect(selected).toHaveText(['Two', 'Four', 'Three']);
  await keyboard.press('Delete');
  await expect(app.dialog.getByRole('listitem')).toHaveText(['Two', 'Four', 'Three']);
  await checkBothThemes(app, 'delete', '[role=dialog]');
  await app.dialog.getByRole('button', { name: 'Delete' }).press('Enter');
  await expect(toastsOf(app)).toContainText(/Couldn't delete “Four”\. Hermes did not.*The other 2 chats were deleted/);
  await expect(titlesOf(app)).toHaveText(['Four', 'One', 'Five']);
  await expect(selected).toHaveText(['Four']);
  await expect(app.sessions.locator(':focus')).toHaveCount(1);

  await app.send('Clean #risky');
  await expect(app.sheet).toBeVisible();
  await opener(app, 'One').press('Control+a');
  await keyboard.press('Control+Shift+x');
  await expect(toastsOf(app)).toContainText("Couldn't archive “Clean #risky”. It is waiting for your answer.");
  await expect(titlesOf(app)).toHaveText(['Clean #risky']);
  await toastsOf(app).getByRole('button', { name: 'Undo' }).click();
  await expect(titlesOf(app)).toHaveText(['Four', 'Clean #risky', 'One', 'Five']);

  // Two failures are still shown, and the dialog has to make room for them.
  await app.resize(480, 600);
  await app.menu('settings');
  const [dialog, toasts] = [await app.dialog.boundingBox(), await toastsOf(app).boundingBox()];
  expect(dialog!.y).toBeGreaterThan(toasts!.y + toasts!.height);
  expect(dialog!.y + dialog!.height).toBeLessThan(600);
  await checkBothThemes(app, 'toasts-narrow', '.toasts');
  await toastsOf(app).getByRole('button', { name: 'Dismiss' }).first().click();
  await app.button('Close').click();
  await expect(app.dialog).toBeHidden();
});

test('a reply that nobody saw is marked, also across a restart, and a chat in any pane is seen', async ({
  world,
  launch,
}) => {
  seed(world, 'Left', 'Right', 'Away', 'Closed');
  const reply = (id: string, content: string) => world.db.append(id, { role: 'assistant', content });
  const unreadOf = (app: Window) =>
    app.sessions.getByRole('listitem').filter({ hasText: 'Unread' }).locator('.session-title');
  const app = await launch();
  await app.resize(1400, 800);
  await app.open('Left');
  await expect(unreadOf(app)).toHaveCount(0);
  await app.rowMenu('Right', 'Open beside');
  await expect(app.row('Left')).toContainText('Open in another pane');
  for (const id of ['Left', 'Right', 'Away']) reply(id, `News for ${id}`);
  await expect(app.transcript).toContainText(['News for Left', 'News for Right']);
  await expect(unreadOf(app)).toHaveText(['Away']);
  await checkBothThemes(app, 'unread');
  await app.quit();

  reply('Closed', 'While Petasos was closed');
  const again = await launch();
  await expect(unreadOf(again)).toHaveText(['Closed', 'Away']);
  await again.rowMenu('Away', 'Mark as read');
  await again.rowMenu('Left', 'Mark as unread');
  await opener(again, 'Closed').click();
  await expect(unreadOf(again)).toHaveText(['Left']);
  await again.button('Filter: All projects').click();
  await again.choose('Mark all as read');
  await expect(unreadOf(again)).toHaveCount(0);

  await again.menu('new-chat');
  await again.menu('toggle-mode');
  await expect(again.row('Terminal').getByRole('img', { name: 'Has a terminal' })).toBeVisible();
  await opener(again, 'Away').click();
  await expect(again.terminal).toBeHidden();
  await opener(again, 'Terminal').click();
  await expect(again.terminal).toContainText('stand-in');
  await again.resize(960, 860);
  await again.zoom(200);
  await again.menu('toggle-sessions');
  await opener(again, 'Away').press('Shift+ArrowDown');
  await again.page.keyboard.press('Shift+F10');
  await expect(again.page.getByRole('menu')).toContainText('2 chats');
  await checkControls(again, 'menu at 200%');
  await checkBothThemes(again, 'drawer', '[role=menu]');
  await again.page.keyboard.press('Escape');
  await expect(again.page.getByRole('menu')).toBeHidden();
  await expect(again.sessions).toContainText('2 selected');
  await checkControls(again, 'selection at 200%');
});

test('a saved server opens with Enter, and its whole row is the button', async ({ serve, launch }) => {
  const { sshConfig } = await serve();
  const app = await launch({ args: ['--ssh-config', sshConfig] });
  await app.ready();
  await app.menu('servers');
  await app.button('Add a server').click();
  await app.page.getByLabel('SSH destination').fill('testbox');
  await app.page.keyboard.press('Enter');
  await expect(app.button('Open testbox')).toBeFocused();
  await app.button('Close').click();
  await app.menu('servers');
  await expect(app.button('Open testbox')).toBeFocused();
  await checkBothThemes(app, 'servers', '[role=dialog]');
  await app.resize(480, 600);
  await checkBothThemes(app, 'servers-narrow', '[role=dialog]');
  const { width } = (await app.dialog.locator('.server-row').boundingBox())!;
  await app.button('Open testbox').click({ trial: true, position: { x: width - 30, y: 8 } });
  const opened = app.electron.waitForEvent('window');
  await app.page.keyboard.press('Enter');
  await expect((await opened).getByRole('button', { name: 'Server: testbox, connected' })).toBeVisible();
});

test("a search hit has its message's date, and each matched word is marked and in sight", async ({ world, launch }) => {
  const at = new Date(2024, 2, 5, 12).getTime() / 1000;
  const filler = 'and some more words that only take up room '.repeat(8);
  world.seed('zh', [`${'這是一段很長的前言'.repeat(6)}請檢查redis連線`, '好'], { title: '伺服器', at });
  world.seed('en', [`${filler}is the <b>Redis</b> pool full ${filler}after the deploy?`, 'No'], {
    title: 'Redis pool',
    at,
  });
  world.db.append('en', { role: 'user', content: 'Thanks' });
  const app = await launch();
  const search = app.page.getByRole('searchbox');
  const marks = app.sessions.locator('mark');
  await search.fill('redis');
  await expect(marks).toHaveText(['Redis', 'Redis', 'redis']);
  await expect(app.sessions.getByRole('listitem')).toHaveText([/Mar 5, 2024.*<b>Redis<\/b>/, /Mar 5, 2024/]);
  await expect(marks.last()).toBeInViewport();
  await checkBothThemes(app, 'search');
  await search.fill('連線');
  await expect(marks).toHaveText(['連線']);
  await search.fill('redis deploy');
  await expect(marks).toHaveText(['Redis', 'Redis', 'deploy']);
  await expect(marks.last()).toBeInViewport();
  await app.resize(480, 600);
  await app.menu('search');
  await expect(marks).toHaveCount(3);
  await checkBothThemes(app, 'search-narrow');
});

test('the archive key on a search hit is for that chat, and not for the one in view', async ({ world, launch }) => {
  world.seed('a', ['Hi', 'From Apples'], { title: 'Apples' });
  world.seed('p', ['Hi', 'From Pears'], { title: 'Pears' });
  const app = await launch();
  await app.open('Apples');
  await app.page.getByRole('searchbox', { name: 'Search all chats' }).fill('From Pears');
  await app.sessions.getByRole('button', { name: /^Pears/ }).press('Control+Shift+X');
  await expect(app.sessions.getByRole('listitem')).toHaveText([/^PearsArchived/]);
  await expect(app.transcript).toContainText('From Apples');
});
