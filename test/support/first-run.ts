import { expect } from '@playwright/test';
import type { Bridge } from '../../src/shared/ipc/bridge.ts';
import type { Window } from './app.ts';
import { filesWith } from './secrets.ts';
import type { World } from './world.ts';

/** The provider form, by the names that people and screen readers use. */
export function formOf({ page }: Window) {
  const form = page.getByRole('region', { name: 'Choose a model' });
  return {
    form,
    provider: form.getByRole('combobox', { name: 'Provider' }),
    address: form.getByLabel('Address'),
    key: form.getByLabel('API key'),
    model: form.getByRole('combobox', { name: 'Model' }),
    save: form.getByRole('button', { name: 'Save and continue' }),
    option: (name: string | RegExp) => page.getByRole('option', { name, exact: true }),
  };
}

/** Searches the window, the log that it can show, which has the wire, and every file of the world: our store, and all logs. */
export async function placesWith(app: Window, world: World, key: string) {
  const log = await app.page.evaluate(() =>
    (window as unknown as { petasos: Bridge }).petasos.call('diagnosis.log', undefined),
  );
  expect(JSON.stringify(log)).toContain('session/prompt');
  const texts = { page: await app.page.locator('body').innerText(), log: JSON.stringify(log) };
  return [
    ...Object.entries(texts).flatMap(([name, text]) => (text.includes(key) ? [name] : [])),
    ...filesWith(world, key),
  ];
}
