import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Window } from './app.ts';
import type { World } from './world.ts';

export const stripsOf = (app: Window) => app.transcript.locator('.change-strip');

export const stripOf = (app: Window) => stripsOf(app).last();

export const toastsOf = (app: Window) => app.page.locator('.toasts[aria-live]');

/** The text of each file of the project, by its path. */
export function filesOf({ project }: World) {
  const paths = readdirSync(project, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(project, path), readFileSync(path, 'latin1')]));
}

export async function switchSnapshotsOff(app: Window) {
  await app.button('Settings').click();
  await app.dialog.getByLabel('Take snapshots').uncheck();
  await app.button('Close').click();
}
