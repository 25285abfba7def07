import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, type Window } from './app.ts';
import type { World } from './world.ts';

/** Types without waiting for anything to be drawn, as a fast typist does. */
export async function rush({ page }: Window, shortcut: string, words: string) {
  await page.keyboard.press(shortcut);
  await page.keyboard.type(words);
}

/** Changes the model, the effort, the mode and the folder of a chat under way, and asks on, all by keyboard. */
export async function chooseAllByKeyboard(app: Window, world: World) {
  const current = app.page.getByRole('option').filter({ has: app.page.getByRole('img', { name: 'Current' }) });
  await app.ask('One');
  await app.page.keyboard.press('Control+Shift+m');
  await expect(current).toContainText('scripted');
  await expect(current).toHaveAttribute('aria-selected', 'true');
  await app.page.keyboard.type('custom:scripted-large\n');
  await expect(app.button(/^Model: .*scripted-large/)).toBeVisible();

  await rush(app, 'Control+Shift+e', 'high\n');
  await expect(app.button(/^Reasoning effort: high/i)).toBeVisible();
  await rush(app, 'Control+k', 'acpt edits\n');
  await expect(app.button('Edit approval: Accept Edits')).toBeVisible();
  await app.page.keyboard.press('Control+Shift+l');
  await expect(current).toContainText('Accept Edits');
  await app.page.keyboard.press('Escape');

  const folder = realpathSync(dirname(world.write('other place/deep/Ledger.md', '')));
  await rush(app, 'Control+o', `${folder}x\n`);
  await expect(app.page.getByRole('option').first()).toContainText('does not exist');
  await app.page.getByRole('combobox').fill(folder.slice(0, -2));
  await expect(app.page.getByRole('option').nth(1)).toHaveText(folder);
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.press('Enter');
  await expect(app.main.getByTitle(folder).first()).toBeVisible();
  await app.page.keyboard.type('Read @ldgr');
  await expect(app.page.getByRole('option')).toHaveText(['Ledger.md']);
  await app.page.keyboard.type('\n\n');
  await app.finished('You said: Read @Ledger.md');
  expect(world.model.calls().at(-1)!.model).toBe('scripted-large');
  return folder;
}
