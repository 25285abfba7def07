import { expect, type Window } from './app.ts';

type Item = 'Compress' | 'Compact';

export const ringOf = (app: Window) => app.button(/^Context\b/);

const itemOf = (app: Window, name: Item) => app.page.getByRole('menuitem', { name, exact: true });

export async function chooseInRing(app: Window, name: Item) {
  await ringOf(app).click();
  await itemOf(app, name).click();
}

/** `whyNot` is null for an item that can be chosen. */
export async function expectInRing(app: Window, name: Item, whyNot: string | null) {
  await ringOf(app).click();
  await expect(itemOf(app, name)).toBeEnabled({ enabled: whyNot === null });
  await expect(itemOf(app, name)).toHaveAccessibleDescription(new RegExp(`summary.*${whyNot ?? ''}`));
  await app.page.keyboard.press('Escape');
  await expect(itemOf(app, name)).toBeHidden();
}
