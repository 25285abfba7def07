import { z } from 'zod';
import type { CommandId } from '../commands';
import type { Failure } from '../failure';
import type { Platform } from '../platform';
import type { Settings } from '../settings';
import { call } from './call';

export interface ServerLabel {
  id: string;
  name: string;
  kind: 'local' | 'demo' | 'remote';
}

/** What a page needs in order to draw, at launch and after a reload or a crash. */
export interface Snapshot {
  server: ServerLabel;
  platform: Platform;
  settings: Settings;
  /** Something that went wrong at launch and did not stop it. */
  warning: Failure | null;
}

/** A chat on any server that waits for an answer. */
export interface WaitingRequest {
  server: ServerLabel;
  chatId: string;
  title: string;
  /** What it asks, in one short line. */
  summary: string;
}

export const windowCalls = {
  'window.snapshot': call(z.void()).returns<Snapshot>(),
  /** The page has been painted for the first time. */
  'window.drawn': call(z.void()),
  'window.changeSettings': call(z.record(z.string(), z.unknown())),
  'window.recentFolders': call(z.void()).returns<string[]>(),
  'window.pickFolder': call(z.void()).returns<string | null>(),
  /** Why the login shell's PATH could not be read, if it could not. */
  'window.shellTrouble': call(z.void()).returns<string | null>(),
  'window.waiting': call(z.void()).returns<WaitingRequest[]>(),
  'window.goToRequest': call(z.object({ serverId: z.string(), chatId: z.string() })),
  'window.showLog': call(z.void()),
  'window.zoom': call(z.enum(['in', 'out', 'reset'])),
};

export interface WindowPushes {
  'window.settings': Settings;
  'window.command': CommandId;
  'window.waitingChanged': WaitingRequest[];
  /** The user has asked for the request in the chat that now has the focus. */
  'window.atRequest': null;
  /** A reply in the focused chat is finished. Its text has no Markdown marks. */
  'window.replied': { turnId: string; text: string };
}
