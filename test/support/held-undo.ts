// Stops an undo in the middle, at a known file, so that a test can kill the app, cut the link or edit a file there.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from './processes.ts';

export interface HeldUndo {
  /** Resolves once the undo stands still, with its deletions done, `files` files written and a draft of the next. */
  reached(): Promise<void>;
  release(): void;
  /** Resolves once the process that was writing has gone, as it does soon after a kill or a cut. */
  ended(): Promise<void>;
}

/** An undo asks one `git cat-file` for each file's contents in turn, and this one keeps it waiting. */
const HOLDING_GIT = `#!/bin/sh
here=\${0%/*}
case "$*" in *'cat-file --batch=%(objectsize)') ;; *) exec /usr/bin/git "$@" ;; esac
mv "$here/undo-armed" "$here/undo-files" 2>/dev/null || exec /usr/bin/git "$@"
read -r left <"$here/undo-files"
while read -r blob; do
  if [ "$left" = 0 ]; then
    echo $PPID >"$here/undo-writer"
    echo >"$here/undo-reached"
    until [ -e "$here/undo-released" ]; do kill -0 $PPID 2>/dev/null && [ -d "$here" ] || exit 1; sleep 0.02; done
  fi
  echo "$blob" | /usr/bin/git "$@"
  left=$((left - 1))
done
`;

/** Call it before the host looks for git. `bin` must come before /usr/bin on the host's PATH. */
export function installHoldingGit(bin: string): void {
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'git'), HOLDING_GIT, { mode: 0o755 });
}

/** Holds the next undo or redo, and no later one. */
export function holdUndo(bin: string, files: number): HeldUndo {
  const mark = (name: string): string => join(bin, `undo-${name}`);
  for (const name of ['reached', 'released']) rmSync(mark(name), { force: true });
  writeFileSync(mark('armed'), `${files}\n`);
  return {
    async reached() {
      while (!existsSync(mark('reached'))) await sleep(10);
    },
    release: () => writeFileSync(mark('released'), ''),
    async ended() {
      const writer = Number(readFileSync(mark('writer'), 'utf8'));
      while (isAlive(writer)) await sleep(10);
    },
  };
}
