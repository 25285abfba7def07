import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from './world.ts';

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
    isHeld: () => existsSync(held),
    release: () => rmSync(hold),
  };
}
