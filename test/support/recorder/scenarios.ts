import type { Scripts } from '../../../src/main/demo/scripts.ts';
import type { World } from '../world.ts';

export interface Scenario {
  prompts: string[];
  scripts?: Scripts;
  /** Gives what ends the servers that it started. */
  setUp?(world: World): Promise<() => unknown>;
}

export const SCENARIOS: Record<string, Scenario> = {
  work: { prompts: ['The invoice totals are a few cents short. Find out why and fix it. #work'] },
};
