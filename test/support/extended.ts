import { describe } from 'vitest';
import type { Route } from '#main/host/remote/remote-host';
import { Headless, serveWorld } from './headless';
import { releaseIn, useRealHermes } from './real-hermes';
import { startModel } from './scripted-model';
import { test as base } from './unit';

export const IS_REAL = Boolean(process.env.HERMES_BIN);

/** With a real Hermes, PLACES=local or PLACES=ssh runs only there. */
const PLACES = (process.env.PLACES ?? (IS_REAL ? 'local,ssh' : 'local')).split(',');

interface Fixtures {
  /** What a real Hermes talks to. The stand-in has its model inside, so a test that runs on both reads `world.model`. */
  model: Awaited<ReturnType<typeof startModel>>;
  /** 18 for 0.18.2. */
  minor: number;
  /** Starts the app, with its chat's agent. Files that Hermes reads at its start are to be written first. */
  open: (options?: Headless['options']) => Promise<Headless>;
}

function testsAt(place: string) {
  return base.extend<Fixtures>({
    model: [
      async ({ world }, use) => {
        const model = await startModel(world.model);
        if (IS_REAL) useRealHermes(world, model.url, { extended: true });
        else {
          world.use('0.20.0');
          world.extend();
        }
        await use(model);
        model.stop();
      },
      { auto: true },
    ],
    minor: async ({ world }, use) => use(IS_REAL ? Number(releaseIn(world).split('.')[1]) : 20),
    open: async ({ world, model: _model }, use) => {
      const apps: Headless[] = [];
      let route: Route | undefined;
      await use(async (options) => {
        if (place === 'ssh') route ??= (await serveWorld(world)).route;
        const app = new Headless(world, { route, ...options });
        apps.push(app);
        await app.atRest();
        return app;
      });
      for (const app of apps) await app.quit();
    },
  });
}

/** Tests of Hermes with the extension: the real one that HERMES_BIN names, here and over SSH, or else the stand-in. */
export function describeExtended(define: (test: ReturnType<typeof testsAt>) => void) {
  describe.for(PLACES)('%s', { timeout: 600_000 }, (place) => define(testsAt(place)));
}
