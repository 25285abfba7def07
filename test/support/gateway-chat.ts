// A chat whose `hermes acp` only views a gateway: a real detached daemon of the stand-in, which viewers share.
import { expect } from 'vitest';
import { Headless } from './headless';
import { test as base } from './unit';
import type { World } from './world';

export const test = base.extend<{ app: Headless }>({
  app: async ({ world }, use) => {
    world.use('gateway');
    const app = new Headless(world);
    await use(app);
    await app.quit();
  },
});

/** Another client of the same chat, with a store of its own, as on another computer. */
export async function elsewhere(app: Headless) {
  const other = new Headless(app.world, { chatId: app.view.sessionId!, store: 'other.db' });
  await other.restartAgent();
  return other;
}

/** A turn that says something, waits until the test releases `name`, and goes on. */
export function holdTurn(world: World, prompt: string, name = 'go') {
  const steps = [
    { store: { role: 'user', content: prompt } },
    { say: 'First half. ' },
    { until: name },
    { say: 'Second half.' },
    { store: { content: 'First half. Second half.' } },
  ];
  world.faults({ turns: { [prompt]: steps } });
}

export const activityOf = (app: Headless) => expect.poll(() => app.view.activity);

export const answerFirst = (app: Headless, optionId: string) =>
  app.chat.command({ type: 'answered', requestId: app.view.requests[0]!.id, optionId });

/** Has another client begin the held turn "Theirs" after one of ours, and gives that client. */
export async function beginElsewhere(app: Headless) {
  await app.ask('Mine');
  const other = await elsewhere(app);
  holdTurn(app.world, 'Theirs');
  other.send('Theirs');
  await app.untilSaid('First half');
  return other;
}
