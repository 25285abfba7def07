import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Headless } from './headless';
import type { World } from './world';

/** This only ends a hung test. */
export const PATIENTLY = { timeout: 180_000, interval: 20 };

export async function nextRequest(app: Headless) {
  const waiting = () => app.view.requests.find(({ expired }) => !expired);
  await expect.poll(waiting, PATIENTLY).toBeDefined();
  return waiting()!;
}

export async function nextQuestion(app: Headless) {
  await expect.poll(() => app.view.questions[0], PATIENTLY).toBeDefined();
  return app.view.questions[0]!;
}

/** Answers the next permission request, and gives it. */
export async function choose(app: Headless, optionId: string, reason?: string) {
  const request = await nextRequest(app);
  app.chat.command({ type: 'answered', requestId: request.id, optionId, reason });
  return request;
}

/** Answers the next question, or with null skips it, and gives it. */
export async function reply(app: Headless, answer: string[] | null) {
  const question = await nextQuestion(app);
  app.chat.reply(question.id, answer && { [question.fields[0]!.name]: answer });
  return question;
}

export async function stop(app: Headless) {
  app.chat.command({ type: 'stop' });
  await app.atRest();
}

/** The result of the last tool, as the model got it. */
export function lastResult(world: World) {
  return world.model.lastSeen().findLast((message) => message.startsWith('tool: '));
}

/** Adds top-level keys to a real Hermes's config.yaml. */
export function configure(world: World, yaml: string) {
  appendFileSync(join(world.hermesHome, 'config.yaml'), `${yaml}\n`);
}
