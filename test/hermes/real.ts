import { test as base } from '../support/app.ts';
import { releaseIn, useRealHermes } from '../support/real-hermes.ts';
import { startModel } from '../support/scripted-model.ts';

export { releaseIn, startModel, useRealHermes };

export const test = base.extend<{ model: Awaited<ReturnType<typeof startModel>>; overSsh: boolean; extended: boolean }>(
  {
    extended: [false, { option: true }],
    overSsh: [false, { option: true }],
    launch: async ({ launch, overSsh, serve, world }, use) => {
      if (!overSsh) return use(launch);
      const { flags, again } = await serve({}, world);
      return use((options) => launch(options?.again ? again : { ...flags, again: false }));
    },
    model: [
      async ({ world, extended }, use) => {
        const model = await startModel(world.model);
        useRealHermes(world, model.url, { extended });
        await use(model);
        model.stop();
      },
      { auto: true },
    ],
  },
);
