import type { Listeners } from '#shared/listeners';
import type { Opening } from './first-chat';
import type { Scope } from './scope';

/** The app's windows, one for each open server, for the features that act beyond their own. */
export interface OpenWindows {
  readonly scopes: Scope[];
  /** What waits for an answer in some window may have changed. */
  readonly waitingChanged: Listeners;
  scopeOf(serverId: string): Scope | undefined;
  /** Brings up the server's window, opening it if need be. */
  open(serverId: string, opening?: Opening): void;
  /** Starts a window over, as for another profile. The page is loaded afresh, so nothing old can linger in it. */
  rebind(scope: Scope, opening: Opening): void;
  /** Closes it without asking. When this returns, its chats have saved themselves for the last time. */
  closeWindow(scope: Scope): void;
}
