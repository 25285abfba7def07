import type { Locator } from '@playwright/test';
import { expect, type Window } from './app.ts';

/** The Memory and Skills pages of the Hermes dialog. */
export class HermesDialog {
  constructor(private readonly app: Window) {}

  get notes() {
    return this.app.dialog.getByRole('region', { name: 'Hermes’s notes' });
  }

  get aboutYou() {
    return this.app.dialog.getByRole('region', { name: 'About you' });
  }

  get soul() {
    return this.app.dialog.getByRole('region', { name: 'Personality' });
  }

  async open(page: string) {
    await this.app.button('Hermes').press('Enter');
    await this.show(page);
  }

  async show(page: string) {
    await this.app.page.getByRole('dialog', { name: 'Hermes' }).getByRole('tab', { name: page }).click();
    await expect(this.app.dialog.getByRole('tabpanel', { name: page })).toBeVisible();
  }

  entryButton(text: string, name: 'Edit' | 'Remove') {
    const has = this.app.page.getByText(text, { exact: true });
    return this.app.dialog.getByRole('listitem').filter({ has }).getByRole('button', { name });
  }

  switchOf(skill: string) {
    return this.app.dialog.getByRole('switch', { name: skill, exact: true });
  }

  async addEntry(store: Locator, text: string) {
    await store.getByRole('button', { name: 'Add entry' }).click();
    await store.getByRole('textbox', { name: 'New entry' }).fill(text);
    await store.getByRole('button', { name: 'Save' }).click();
    await expect(this.entryButton(text, 'Edit')).toBeVisible();
  }

  async saveSoul(text: string) {
    await this.soul.getByRole('textbox').fill(text);
    await this.soul.getByRole('button', { name: 'Save' }).click();
    await expect(this.soul.getByRole('button')).toHaveCount(0);
  }
}
