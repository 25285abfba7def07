import { join } from 'node:path';
import { test as base } from './app.ts';
import type { Step } from './sdk-agent.ts';
import { ROOT } from './world.ts';

/** The world's `hermes` is `sdk-agent.ts`. `play` sends the prompt "Go", on which it takes these steps. */
export const test = base.extend<{ play: (...steps: Step[]) => Promise<void> }>({
  world: async ({ world }, use) => {
    const agent = join(ROOT, 'test/support/sdk-agent.ts');
    world.program('bin/hermes', `ELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${agent}'`);
    await use(world);
  },
  play: ({ world, app }, use) =>
    use((...steps) => {
      world.write('.hermes/steps.json', JSON.stringify(steps));
      return app.send('Go');
    }),
});
