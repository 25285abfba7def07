import type { Locator } from '@playwright/test';
import type { Window } from './app.ts';

/** One pane of a split window, by its place from 1, or by the start of its chat's title. */
export function paneOf({ page }: Window, which: number | string) {
  const pane = page.getByRole('region', {
    name: new RegExp(typeof which === 'number' ? `^Chat ${which}:` : `^Chat \\d: ${which}`),
  });
  return {
    pane,
    composer: pane.getByRole('textbox', { name: 'Message' }),
    transcript: pane.getByRole('log', { name: 'Transcript' }),
    queue: pane.getByRole('region', { name: 'Queue' }),
    sheet: pane.getByRole('alertdialog', { name: 'Permission request' }),
    terminal: pane.locator('.xterm-rows'),
    button: (name: string) => pane.getByRole('button', { name, exact: true }),
  };
}

export async function widthOf(part: Locator) {
  return Math.round((await part.boundingBox())?.width ?? 0);
}
