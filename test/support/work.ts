import { expect } from 'vitest';
import { isBackgroundReport } from '../../src/main/demo/notes.ts';
import type { Headless } from './headless';
import type { World } from './world';

/** This only ends a hung test. */
export const PATIENT = { timeout: 120_000, interval: 50 };

/** The reports of background work that were put to the model, each as often as it was. */
export function reportsTo({ model }: World) {
  return model.prompts().filter(isBackgroundReport);
}

/** Waits until the model has answered that many reports, and the chat is at rest. */
export async function untilReported(app: Headless, count = 1) {
  await expect.poll(() => app.lines.filter((line) => line === '→ The work is back.').length, PATIENT).toBe(count);
  await app.atRest();
}

/** Each subagent as `goal: state, news`. Those of one call start together, in any order. */
export function subagentsIn({ view }: Headless) {
  return view.work.subagents.map(({ goal, state, news }) => `${goal}: ${state}, ${news}`).sort();
}
