import { FailureError } from '#shared/failure';
import type { Connection, Shell } from './connection';
import boot from './python/boot.py?raw';
import call from './python/call.py?raw';
import family from './python/family.py?raw';
import files from './python/files.py?raw';
import folder_tree from './python/folder_tree.py?raw';
import helper from './python/helper.py?raw';
import job from './python/job.py?raw';
import many_paths from './python/many_paths.py?raw';
import queries from './python/queries.py?raw';
import relay from './python/relay.py?raw';
import relays from './python/relays.py?raw';
import sockets from './python/sockets.py?raw';
import tree_calls from './python/tree_calls.py?raw';
import tree_writer from './python/tree_writer.py?raw';
import wire from './python/wire.py?raw';

const READY = 'petasos:ready\n';
const NO_PYTHON = 'petasos:no-python\n';

const LOADER =
  'import json,sys;print("petasos"+":ready",flush=True);' +
  's=json.loads(sys.stdin.buffer.readline());exec(s["sources"]["boot"]);boot(s)';

const SUITABLE = 'import sys,sqlite3,zlib;sys.exit(sys.version_info<(3,8))';

const USUAL_PYTHONS =
  'python3 /opt/homebrew/bin/python3 /usr/local/bin/python3 /usr/bin/python3 ' +
  '"$HOME"/.local/bin/python3* "$HOME"/.local/share/uv/python/*/bin/python3 python';

/** Without the developer tools, a Mac's own python3 only opens a dialog that offers to install them. */
const IS_MAC_STUB =
  'command -v xcode-select >/dev/null && [ "$(command -v "$p")" -ef /usr/bin/python3 ] && ' +
  '[ ! -x "$(xcode-select --print-path 2>/dev/null || echo /none)/usr/bin/python3" ]';

const SOURCES = {
  loader: LOADER,
  boot,
  modules: {
    call,
    family,
    files,
    folder_tree,
    helper,
    job,
    many_paths,
    queries,
    relay,
    relays,
    sockets,
    tree_calls,
    tree_writer,
    wire,
  },
};

/**
 * Turns a shell into the helper, and leaves its output paused at the first frame.
 * A shell reads ahead, so nothing follows the script until Python has spoken.
 */
export async function startHelper(shell: Shell, settings: object, connection: Connection): Promise<void> {
  const mark = findMark(shell);
  shell.stdin.write(script(connection.options.pythons ?? []));
  if ((await connection.wait(mark)) === NO_PYTHON) {
    throw new FailureError({
      kind: 'invalid',
      cause: 'No Python 3.8 or later with its sqlite3 module was found on the server.',
      remedy: 'Put a `python3` on its PATH, or a link to one in ~/.local/bin.',
    });
  }
  connection.step('Getting the server ready');
  shell.stdin.write(`${JSON.stringify({ entry: 'helper', settings, sources: SOURCES })}\n`);
}

function script(pythons: string[]): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`).replaceAll('*', `'*'`)}'`;
  const first = pythons.map((path) => (path.startsWith('/') ? '' : '"$HOME"/') + quoted(path.replace(/^~\//, '')));
  return (
    // The shell can start in a chat's folder, as in a container, and its PATH can have relative entries.
    `cd /; for p in ${first.join(' ')} ${USUAL_PYTHONS}; do ${IS_MAC_STUB} && continue; ` +
    `"$p" -I -S -c '${SUITABLE}' </dev/null >/dev/null 2>&1 && ` +
    `exec "$p" -I -S -X utf8 -c '${LOADER}' petasos-helper; ` +
    `done; echo petasos:no"-python"; read -r _\n`
  );
}

/** Passes over whatever the login shell's rc files print. */
function findMark({ stdout }: Shell): Promise<string> {
  return new Promise((resolve) => {
    let seen = '';
    const look = (chunk: Buffer): void => {
      seen = seen.slice(-NO_PYTHON.length) + chunk.toString('latin1');
      const mark = [READY, NO_PYTHON].find((text) => seen.includes(text));
      if (!mark) return;
      stdout.off('data', look).pause();
      resolve(mark);
    };
    stdout.on('data', look).resume();
  });
}
