import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { z } from 'zod';
import type { SpareSlot } from '#main/chat/agent-pool';
import type { BusyFolders } from '#main/chat/changes/busy-folders';
import type { TurnSlots } from '#main/chat/turn-slots';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall, type Install, pythonsOnServer } from '#main/hermes/install';
import { LocalHost } from '#main/host/local/local-host';
import { RemoteHost, type Route } from '#main/host/remote/remote-host';
import type { Store } from '#main/store/store';
import { FailureError } from '#shared/failure';
import type { Server } from '#shared/ipc/servers';
import type { ServerLabel } from '#shared/ipc/window';
import type { LinkStage } from '#shared/link';
import type { Log } from '#shared/log';
import type { Platform } from '#shared/platform';
import { splitWords } from '#shared/shell-words';
import standInPath from '../demo/main?modulePath';
import { Questions } from './questions';
import { RecentLog } from './recent-log';
import { ServerList } from './server-list';

/** What runs behind one window: its chats, the hosts that they run on, and their log. */
export interface Backend {
  workspace: Workspace;
  local: LocalHost;
  remote: RemoteHost | null;
  questions: Questions;
  recent: RecentLog;
  close(): Promise<void>;
}

export interface BackendOptions {
  platform: Platform;
  serverId: string;
  /** It is remembered for that server. With none ever chosen, Hermes's own rules choose. */
  chosenProfile: string | undefined;
  store: Store;
  slots: TurnSlots;
  folders: BusyFolders;
  spare?: SpareSlot;
  fileLog: Log;
  dataFolder: string;
  sshConfig: string | undefined;
  /** Settles at the window's first paint. */
  drawn: Promise<void>;
}

const BUILT_IN: ServerLabel[] = [
  { id: 'local', name: 'This computer', kind: 'local' },
  { id: 'demo', name: 'Demo', kind: 'demo' },
];

export function createBackend(options: BackendOptions): Backend {
  const { serverId, chosenProfile, store, fileLog, dataFolder, sshConfig, drawn } = options;
  const servers = new ServerList(store);
  const saved = servers.find(serverId);
  const server = saved
    ? ({ id: saved.id, name: saved.name, kind: 'remote' } as const)
    : BUILT_IN.find(({ id }) => id === serverId);
  if (!server)
    throw new FailureError({
      kind: 'not-found',
      cause: 'That server is no longer in the list.',
      remedy: 'Add it again.',
    });
  const keptProfile = store.kept(`profile:${serverId}`, z.string().optional(), undefined);
  if (chosenProfile !== undefined && saved) servers.save({ ...saved, profile: chosenProfile });
  else if (chosenProfile !== undefined) keptProfile.set(chosenProfile);
  const profile = chosenProfile ?? (saved?.profile || keptProfile.get());

  const recent = new RecentLog(fileLog);
  const { log } = recent;
  const questions = new Questions(store, options.platform);
  const local = new LocalHost({ log, notBefore: drawn });
  const locate = async (signal: AbortSignal, previous: Install | undefined): Promise<Install> => {
    await local.facts(signal);
    return server.kind === 'demo'
      ? demoInstall(dataFolder)
      : findInstall(local, { command: store.settings.hermesCommand, profile, previous }, signal);
  };
  const usesExtension = (): boolean => store.settings.useExtension;
  const { hermes, remote } = saved
    ? remoteHermes({ ...saved, profile: profile ?? '' }, { local, questions, log, sshConfig, usesExtension })
    : {
        hermes: new Hermes({ host: local, log, profile, locate, usesExtension, appVersion: app.getVersion() }),
        remote: null,
      };
  const workspace = new Workspace({
    server,
    hermes,
    remote,
    database: store.database,
    slots: options.slots,
    folders: options.folders,
    spare: options.spare,
    log,
    settings: () => store.settings,
  });

  const close = async (): Promise<void> => {
    await workspace.close();
    await remote?.close();
    await local.close();
  };
  return { workspace, local, remote, questions, recent, close };
}

interface RemoteHermesOptions {
  sshConfig: string | undefined;
  local: LocalHost;
  questions: Questions;
  log: Log;
  usesExtension: () => boolean;
  onStagePassed?: (stage: LinkStage) => void;
}

/** The Hermes on a server. Nothing connects until it is first used. */
export function remoteHermes(
  server: Server,
  { sshConfig, questions, usesExtension, ...hostOptions }: RemoteHermesOptions,
): { hermes: Hermes; remote: RemoteHost } {
  const { prefix, destination, command, home, relay } = server;
  const route: Route =
    prefix === '' ? { type: 'ssh', destination, sshConfig } : { type: 'prefix', argv: splitWords(prefix) };
  const remote = new RemoteHost({
    ...hostOptions,
    route,
    relay,
    ask: (question, signal) => questions.ask(question, signal),
    onBanner: (text) => questions.showBanner(text),
    onNotice: (text) => questions.showNotice(text),
    pythons: pythonsOnServer(home),
  });
  remote.statusChanged.add(({ type }) => type === 'connected' && questions.showBanner(null));
  const profile = server.profile || undefined;
  const locate = (signal: AbortSignal, previous: Install | undefined): Promise<Install> =>
    findInstall(remote, { command, home, profile, previous }, signal);
  return {
    remote,
    hermes: new Hermes({
      host: remote,
      log: hostOptions.log,
      profile,
      locate,
      usesExtension,
      appVersion: app.getVersion(),
    }),
  };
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
    extendedProgram: [...program, '--extended'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}
