import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { World } from './world.ts';

/** Puts the real Hermes on the world's PATH, pointed at the model, with all that would reach the network turned off. */
export function useRealHermes(world: World, modelUrl: string) {
  // The second record is the one that `world.agents()` reads.
  world.program(
    'bin/hermes',
    `if [ "$3" = acp ]; then
  echo $$ >> "$HOME/agents"
  echo '{"method":"start","argv":["acp"],"pid":'$$'}' >> '${join(world.hermesHome, 'received.jsonl')}'
fi
exec '${process.env.HERMES_BIN}' "$@"`,
  );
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
