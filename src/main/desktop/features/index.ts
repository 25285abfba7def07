import type { Scope } from '../scope';
import { drawAttention } from './attention';
import { serveChat } from './chat';
import { serveComposer } from './composer';
import { serveDiagnosis } from './diagnosis';
import { serveFiles } from './files';
import { followHistory } from './history-watch';
import { serveLink } from './link';
import { serveServers } from './servers';
import { serveSessions } from './sessions';
import { serveTerminals } from './terminal';
import { serveVoice } from './voice';
import { serveWindow } from './window';

/** Each serves its part of a window: it answers that part's calls, and pushes its changes until the scope ends. */
export const FEATURES: ((scope: Scope) => void)[] = [
  serveWindow,
  serveChat,
  serveComposer,
  serveFiles,
  serveSessions,
  serveTerminals,
  serveDiagnosis,
  serveVoice,
  serveServers,
  serveLink,
  followHistory,
  drawAttention,
];
