import { expect, test as base, type Window } from '../support/app.ts';
import { releaseIn, useRealHermes } from '../support/real-hermes.ts';
import { startModel } from '../support/scripted-model.ts';

export { releaseIn, startModel, useRealHermes };

/** Only with the extension can the effort be chosen. */
export async function expectExtension({ page }: Window, isOn: boolean) {
  await expect(page.getByRole('button', { name: /Reasoning effort/ })).toHaveText(isOn ? /default/ : /unavailable/);
}

export const test = base.extend<{ model: Awaited<ReturnType<typeof startModel>>; overSsh: boolean; extended: boolean }>(
  {
    extended: [false, { option: true }],
    overSsh: [false, { option: true }],
    launch: async ({ launch, extended, overSsh, serve, world }, use) => {
      if (!overSsh) return use(launch);
      const { flags, again } = await serve({}, world);
      // As the installer's does, it starts the venv's command itself. With a script between them, it is a wrapper.
      if (extended) world.program('.local/bin/hermes', `exec ${world.home}/venv/bin/hermes "$@"`);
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
