import { join } from 'node:path';
import { ROOT, type World } from './world.ts';

/**
 * Gives the stand-in a Python for side scripts, here or as a server, in which fake modules take the place of Hermes's.
 * With `extended`, it also acts out the extension, as after `world.extend()`.
 */
export function givePython(world: World, { extended = false } = {}) {
  // Modules that a test writes under `python/` in its world come first.
  const modules = `${join(world.home, 'python')}:${join(ROOT, 'test/fixtures/python')}`;
  // The two flags that are dropped would make Python ignore PYTHONPATH.
  const sideScript = `case "$4" in *side_script*) shift 2; PYTHONPATH='${modules}' exec /usr/bin/python3 -B "$@";; esac`;
  if (extended) world.extend(sideScript);
  world.program('.hermes/hermes-agent/venv/bin/python', `${sideScript}\nexec /usr/bin/python3 "$@"`);
}
