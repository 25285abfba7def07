import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, type Window } from './app.ts';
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

/** Puts a git on the PATH that can be held up. Call it before the app starts. */
export function slowGit(world: World) {
  const [hold, held] = [join(world.home, 'hold-git'), join(world.home, 'held-git')];
  world.program(
    'bin/git',
    `while words=$(cat '${hold}' 2>/dev/null) && case "$*" in *"$words") true;; *) false;; esac; do
  : > '${held}'; sleep 0.05
done
exec /usr/bin/git "$@"`,
  );
  return {
    /** From now on, a git whose arguments end in these words waits. */
    hold(words = '') {
      rmSync(held, { force: true });
      world.write('hold-git', words);
    },
    untilHeld: () => expect.poll(() => readdirSync(world.home)).toContain('held-git'),
    release: () => rmSync(hold),
  };
}
