import type { Failure } from './failure';

/** The state of the connection to a server. */
export type LinkStatus =
  | { type: 'connecting' }
  | { type: 'connected' }
  /** Attempts 1 to 5 come after 1, 2, 4, 8 and 16 s. Later ones are slow, and only made while a relay holds a turn. */
  | { type: 'reconnecting'; attempt: number; failure: Failure }
  | { type: 'offline' }
  /** The attempts ran out, or the login or the host key was refused. No timer tries again. */
  | { type: 'lost'; failure: Failure };

export type LinkQuestion =
  | { type: 'host-key'; host: string; keyType: string; fingerprint: string }
  | {
      type: 'secret';
      /** The same for the same secret, such as `passphrase:/path` or `password:user@host:port`. */
      id: string;
      prompt: string;
      echo: boolean;
      /** The last answer was wrong. */
      again: boolean;
      /** False for an answer that may hold only once, such as a code. */
      storable: boolean;
    };

export type LinkStage = 'reach' | 'host-key' | 'login';

/** A program under a relay on a server, whichever computer started it. */
export interface RunningAgent {
  id: string;
  label: string;
  working: boolean;
  /** When its turn began if it is working, else when it started. On this computer's clock. */
  startedAt: number;
  /** An app is connected to it. */
  attached: boolean;
}
