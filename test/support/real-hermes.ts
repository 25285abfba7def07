import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from './world.ts';

/**
 * Puts the real Hermes on the world's PATH, pointed at the model, with all that would reach the network turned off.
 * Unless it is `extended`, the command is a wrapper, behind which the extension cannot start.
 */
export function useRealHermes(world: World, modelUrl: string, { extended = false } = {}) {
  // The second record is the one that `world.agents()` reads.
  const recording = (program: string) => `case "$*" in *' acp')
  echo $$ >> "$HOME/agents"
  echo '{"method":"start","argv":["acp"],"pid":'$$'}' >> '${join(world.hermesHome, 'received.jsonl')}'
esac
exec '${program}' "$@"`;
  const hermes = world.program(extended ? 'venv/bin/hermes' : 'bin/hermes', recording(process.env.HERMES_BIN!));
  if (extended) {
    world.write('venv/pyvenv.cfg', '');
    world.program('venv/bin/python', recording(join(realpathSync(process.env.HERMES_BIN!), '../python')));
    world.program('bin/hermes', `exec ${hermes} "$@"`);
  }
  // No setting stops Hermes from fetching public model lists. As a proxy, the model refuses them on loopback.
  world.write('.hermes/.env', `HTTPS_PROXY=${new URL(modelUrl).origin}\nNO_PROXY=127.0.0.1\n`);
  world.write(
    '.hermes/config.yaml',
    `model: {default: scripted, provider: custom, base_url: '${modelUrl}', api_key: none, context_length: 128000}
approvals: {mode: manual}
security: {tirith_enabled: false, allow_lazy_installs: false}
model_catalog: {enabled: false}
`,
  );
}

/** The version of the Hermes under test. */
export function releaseIn({ home }: World) {
  return execFileSync(process.env.HERMES_BIN!, ['acp', '--version'], { env: { HOME: home }, encoding: 'utf8' }).trim();
}

/** Has Hermes's Python run this ahead of our script. */
export function runFirst(world: World, code: string) {
  const python = world.read('venv/bin/python');
  world.write('first.py', code);
  world.write(
    'venv/bin/python',
    python.replace('\nexec ', '\ncode="$(cat "$HOME/first.py")\n$4"; shift 4; set -- -P -E -c "$code" "$@"\nexec '),
  );
}
