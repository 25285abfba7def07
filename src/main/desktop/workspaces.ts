import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { z } from 'zod';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall, type Install } from '#main/hermes/install';
import { LocalHost } from '#main/host/local/local-host';
import type { ServerLabel } from '#shared/ipc/window';
import standInPath from '../demo/main?modulePath';
import type { Desktop } from './desktop';

export const LOCAL_SERVER: ServerLabel = { id: 'local', name: 'This computer', kind: 'local' };
export const DEMO_SERVER: ServerLabel = { id: 'demo', name: 'Demo', kind: 'demo' };

/** A profile that is given is remembered for that server. With none ever given, Hermes's own rules choose. */
export function openWorkspace(desktop: Desktop, server: ServerLabel, chosenProfile?: string): Workspace {
  const { store, log } = desktop;
  const keptProfile = store.kept(`profile:${server.id}`, z.string().optional(), undefined);
  if (chosenProfile !== undefined) keptProfile.set(chosenProfile);
  const profile = keptProfile.get();

  const host = new LocalHost({ log });
  const locate = async (signal: AbortSignal): Promise<Install> =>
    server.kind === 'demo'
      ? demoInstall(desktop.dataFolder)
      : findInstall(host, { command: store.settings.hermesCommand || undefined, profile }, signal);
  const hermes = new Hermes({ host, log, profile, locate, appVersion: app.getVersion() });
  return new Workspace({ server, hermes, database: store.database, log, settings: () => store.settings });
}

/** The stand-in runs on Electron's own Node, in a home among our data. */
function demoInstall(dataFolder: string): Install {
  const home = join(dataFolder, 'demo');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const program = [process.execPath, standInPath];
  return {
    root: home,
    home,
    profile: 'default',
    database: join(home, 'state.db'),
    program,
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}
