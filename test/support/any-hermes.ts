import { type Habits, habitsOf } from '../../src/main/demo/habits.ts';
import { releaseIn, useRealHermes } from './real-hermes.ts';
import { startModel } from './scripted-model.ts';
import type { StandInRelease, World } from './world.ts';

export const STAND_IN_RELEASES = ['0.18.2', '0.19.0', '0.20.0'] as const;

/** The releases after 0.20: one that runs turns in its own process, and one that is a viewer of a daemon. */
export const LATER_RELEASES = ['later', 'gateway'] as const;

/** The stand-in as one release, or the Hermes that HERMES_BIN names. */
export type HermesChoice = StandInRelease | 'real';

export interface HermesInUse extends Pick<
  Habits,
  'version' | 'compactCommand' | 'storesNudgedReplies' | 'isLater' | 'isGateway'
> {
  /** Ends the model that a real Hermes talks to. */
  stop: () => void;
}

/** Makes that Hermes the world's `hermes`. `world.model` and `world.agents()` then work the same for each. */
export async function useHermes(world: World, choice: HermesChoice, { extended = false } = {}): Promise<HermesInUse> {
  if (choice !== 'real') {
    world.use(choice);
    if (extended) world.extend();
    return { ...habitsOf(choice), stop: () => undefined };
  }
  if (!process.env.HERMES_BIN) throw new Error('There is no real Hermes: set HERMES_BIN to its `hermes` program.');
  const habits = habitsOf(releaseIn(world));
  const model = await startModel(world.model);
  useRealHermes(world, model.url, { extended });
  return { ...habits, stop: model.stop };
}
