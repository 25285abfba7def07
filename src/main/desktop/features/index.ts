import type { Scope } from '../scope';
import { serveChat } from './chat';
import { followHistory } from './history-watch';
import { serveWindow } from './window';

/** Each serves its part of a window: it answers that part's calls, and pushes its changes until the scope ends. */
export const FEATURES: ((scope: Scope) => void)[] = [serveWindow, serveChat, followHistory];
