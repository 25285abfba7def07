import type { Store } from '#main/store/store';
import { mayInterrupt } from '../interrupting';
import type { OpenWindows } from '../open-windows';
import type { Scope } from '../scope';
import { announceReplies, announceRequests } from './attention';
import { serveChanges } from './changes';
import { serveChat } from './chat';
import { serveChoices } from './choices';
import { serveComposer } from './composer';
import { serveDiagnosis } from './diagnosis';
import { serveFiles } from './files';
import { followFocus } from './head-start';
import { followHistory } from './history-watch';
import { serveLink } from './link';
import { serveMemory } from './memory';
import { serveScheduled } from './scheduled';
import { serveServers } from './servers';
import { serveSessions } from './sessions';
import { serveSetup } from './setup';
import { serveSkills } from './skills';
import { serveSplit } from './split';
import { serveSteps } from './steps';
import { serveTerminals } from './terminal';
import { followTitle } from './title';
import { serveUnsaved } from './unsaved';
import { serveUsage } from './usage';
import { serveVoice } from './voice';
import { serveWindow } from './window';
import { serveWork } from './work';

/** What all windows share. */
interface AppParts {
  store: Store;
  logPath: string;
  windows: OpenWindows;
  /** A later launch can name another file. */
  sshConfig: () => string | undefined;
}

/** Starts each feature with the parts that it uses. It answers its calls and pushes its changes until the scope ends. */
export function serveFeatures(scope: Scope, { store, logPath, windows, sshConfig }: AppParts): void {
  const { platform, page, window, workspace, chats, signal } = scope;
  const { local, remote, questions, recent } = scope.backend;
  const { hermes } = workspace.context;
  const switchProfile = async (profile: string): Promise<void> => {
    if (await mayInterrupt([scope], 'Switch profile')) windows.rebind(scope, { profile });
  };

  serveWindow({ platform, page, window, workspace, chats, store, windows, logPath, signal });
  serveSplit({ page, workspace, chats, store, signal });
  serveChat({ page, workspace, signal });
  serveChanges({ page, workspace, store, signal });
  serveChoices({ page, workspace, store, signal });
  serveComposer({ page, workspace, chats, signal });
  serveWork({ page, workspace });
  serveSteps({ page, workspace });
  serveFiles({ page, window, host: hermes.host, isLocal: !remote, signal });
  serveSessions({ page, window, workspace, chats, store, switchProfile, signal });
  serveTerminals({ page, window, workspace, signal });
  serveDiagnosis({ platform, page, workspace, recent, signal });
  serveSetup({ page, workspace, signal });
  serveMemory({ page, workspace, signal });
  serveSkills({ page, workspace, signal });
  serveScheduled({ page, workspace, signal });
  serveUsage({ page, workspace, signal });
  serveUnsaved({ page, workspace, store });
  serveVoice({ page, hermes, signal });
  serveServers({ page, store, windows, local, questions, log: recent.log, sshConfig, signal });
  serveLink({ page, window, workspace, remote, questions, signal });
  followTitle({ window, server: workspace.server, chats, signal });
  followHistory({ window, workspace, signal });
  followFocus({ window, workspace, remote, chats, signal });
  announceReplies(scope, store);
  announceRequests(scope, windows);
}
