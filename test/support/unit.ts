import { join } from 'node:path';
import { test as base } from 'vitest';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall } from '#main/hermes/install';
import { LocalHost } from '#main/host/local/local-host';
import { Database } from '#main/store/database';
import { settingsSchema } from '#shared/settings';
import { World } from './world.ts';

export const signal = new AbortController().signal;

const log = () => undefined;

/** A home of its own, this computer as its host, the stand-in as its Hermes, our store, and their chats. */
export const test = base.extend<{
  world: World;
  host: LocalHost;
  hermes: Hermes;
  database: Database;
  workspace: Workspace;
}>({
  world: async ({ onTestFinished }, use) => {
    const world = new World();
    // These hooks run after the fixtures, last one first. So a server in this home has stopped writing to it by then.
    onTestFinished(() => world.remove());
    await use(world);
  },
  host: async ({ world }, use) => {
    const host = new LocalHost({
      log,
      launchEnv: { HOME: world.home, PATH: `${world.bin}:/usr/bin:/bin`, SHELL: '/bin/sh' },
    });
    await use(host);
    await host.close();
  },
  hermes: async ({ host }, use) =>
    use(new Hermes({ host, log, appVersion: 'test', locate: (stop) => findInstall(host, {}, stop) })),
  database: async ({ world }, use) => {
    const database = new Database(join(world.home, 'petasos.db'));
    await use(database);
    database.close();
  },
  workspace: async ({ hermes, database }, use) => {
    const server = { id: 'local', name: '', kind: 'local' } as const;
    const settings = () => settingsSchema.parse({});
    const workspace = new Workspace({ server, hermes, remote: null, database, log, settings });
    await use(workspace);
    await workspace.close();
  },
});
