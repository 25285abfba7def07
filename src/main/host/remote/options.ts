import type { LinkQuestion, LinkStage } from '#shared/link';
import type { Log } from '#shared/log';
import type { Host } from '../host';

export type Route = { type: 'ssh'; destination: string; sshConfig?: string } | { type: 'prefix'; argv: string[] };

export interface RemoteOptions {
  route: Route;
  /** Runs `ssh -G`, a ProxyCommand and the prefix. Its environment gives HOME and SSH_AUTH_SOCK. */
  local: Host;
  log: Log;
  /** Whether `lasting` commands run under a relay. */
  relay: boolean;
  /** Null refuses. Any string accepts a host key, which is then added to known_hosts. */
  ask(question: LinkQuestion, signal: AbortSignal): Promise<string | null>;
  onBanner(text: string): void;
  onStagePassed?(stage: LinkStage): void;
  /** Names what the SSH config asks for and the connection goes without. It is logged too. */
  onNotice?(text: string): void;
  /** Interpreters to try for the helper before the usual ones. `~/` stands for the home on the server, and `*` is as in a shell. */
  pythons?: string[];
  limits?: Partial<Limits>;
}

export type Limits = typeof LIMITS;

export const LIMITS = {
  /** For each step of connecting in which only machines take part. */
  stepMs: 20_000,
  /** For a step that may wait for a touch of a key or a click in an agent's window. */
  approvalMs: 60_000,
  /** After a banner with a link, which the user may have to follow in a browser. */
  browserMs: 600_000,
  pingMs: 5000,
  /** With `pingMs`, finds a dead link within 20 s. */
  pongMs: 15_000,
  /** After a wake the link is more likely dead than slow. */
  probeMs: 4000,
  backoffMs: [1000, 2000, 4000, 8000, 16_000],
  slowRetryMs: 30_000,
  readMs: 30_000,
  /** Longer than the server takes to end a program by force. */
  closeMs: 6000,
  /** The helper leaves when it has heard nothing for this long. */
  silenceMs: 60_000,
  /** How long a relay with no app and no turn waits for either. */
  lingerMs: 600_000,
  /** Output that a relay keeps for an app that is away: hours of streaming. */
  backlogBytes: 32 * 1024 * 1024,
};
