import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Window } from './app.ts';
import { changesTabOf } from './changes-tab.ts';
import { checkScreen } from './screens.ts';
import { paneOf } from './split.ts';
import type { World } from './world.ts';

/** Runs two chats side by side, answers a request in each, and reviews and archives one, with no pointer. */
export async function workByKeyboard(app: Window, world: World) {
  const { keyboard } = app.page;
  const [left, right] = [paneOf(app, 1), paneOf(app, 2)];
  world.write('project/build/kept.txt', 'kept\n');
  await expect(app.composer).toBeFocused();
  await keyboard.type('Clear the build #risky\n');
  await expect(app.sheet).toContainText('rm -rf');
  await keyboard.press('Control+Shift+N');
  await keyboard.type('Fix the notes #edit\n');
  await expect(right.sheet).toContainText('notes.txt');
  await expect(right.sheet).toBeFocused();
  await checkScreen(app, 'two-requests');

  await keyboard.press('1');
  await expect(right.sheet).toContainText('new.txt');
  await expect(left.sheet).toContainText('rm -rf');
  await keyboard.press('Control+Shift+J');
  await expect(left.sheet).toBeFocused();
  await keyboard.press('2');
  await expect(left.transcript).toContainText('That is all for the build folder.');
  await expect(left.transcript).toContainText('Denied');
  await expect(left.composer).toBeFocused();
  await expect(right.sheet).toContainText('new.txt');
  expect(existsSync(join(world.project, 'build/kept.txt'))).toBe(true);

  await keyboard.press('Control+Shift+]');
  await expect(right.sheet).toBeFocused();
  await keyboard.press('1');
  await expect(right.transcript).toContainText('2 files changed');
  await keyboard.press('Control+Shift+G');
  const tab = changesTabOf(app);
  await expect(tab.cursor).toBeVisible();
  await expect(tab.file('notes.txt')).toContainText('BETA');
  await checkScreen(app, 'review-beside');
  await keyboard.press('Escape');
  await expect(right.composer).toBeFocused();

  const title = await right.pane.getByRole('heading', { level: 1 }).innerText();
  await keyboard.press('Control+Shift+X');
  await expect(app.transcript).toContainText('That is all for the build folder.');
  await expect(app.composer).toBeFocused();
  await expect(app.sessions.getByRole('listitem')).toHaveCount(1);
  await keyboard.press('Control+k');
  await keyboard.type('show archived\n');
  await expect(app.row(title)).toBeVisible();
}
