import type { Peer } from '../peer.ts';
import { scriptFor, type Scripts } from '../scripts.ts';
import type { StandIn } from '../stand-in.ts';
import type { StateDb } from '../state-db.ts';
import { asking } from './asking.ts';
import { choices } from './choices.ts';
import { rewind } from './rewind.ts';
import { skills } from './skills.ts';
import { type Act, Stage } from './stage.ts';
import { start } from './start.ts';
import { steps } from './steps.ts';
import { work } from './work.ts';

const ACTS: Act[] = [asking, choices, rewind, skills, start, steps, work];

export const EXTENSION_SCRIPTS: Scripts = Object.fromEntries(
  ACTS.flatMap(({ scripts = {} }) => Object.entries(scripts)),
);

/** Makes the stand-in answer as Hermes does with the extension inside. It has no keys that could go astray. */
export function extend(standIn: StandIn, peer: Peer, db: StateDb): Stage {
  const stage = new Stage(standIn, peer, db);
  const features = Object.fromEntries(
    ['own_keys', 'hidden_keys', ...ACTS.flatMap(({ names }) => names)].map((name) => [name, null]),
  );
  stage.intercept('initialize', async (params, proceed) => ({
    ...(await proceed(params)),
    _meta: { petasos: { features } },
  }));
  stage.eachSession((session) => (session.script = (prompt) => scriptFor(prompt, EXTENSION_SCRIPTS)));
  for (const act of ACTS) act.install(stage);
  return stage;
}
