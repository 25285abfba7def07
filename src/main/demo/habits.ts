/** Where the releases that the stand-in imitates differ. */
export interface Habits {
  version: string;
  /** Any release after 0.20. Its habits were read from Hermes's source, and never seen in a run. */
  isLater: boolean;
  /** A later release whose turns run in a daemon. */
  isGateway: boolean;
  /** The other spelling is no command, and goes to the model. */
  compactCommand: 'compact' | 'compress';
  /** On the scripted model, 0.18 leaves chats without a title. */
  makesTitles: boolean;
  /** 0.18 repairs a conversation only before it calls the model. */
  repairsAtLoad: boolean;
  /** Whether a reply that earned a verification nudge gets a row. */
  storesNudgedReplies: boolean;
  resetClearsTokens: boolean;
  /** Whether a plain prompt after a Stop is joined to the stopped one. A `/steer` always is. */
  resendsStoppedPrompt: boolean;
  /** Whether a Stop in a tool, or before the turn has begun, fails the prompt and leaves the session running. */
  jamsOnStop: boolean;
  /** Whether a summary that would open the conversation is written in the user's name. */
  summaryOpensAsUser: boolean;
}

const LATER_VERSIONS: Record<string, string> = { later: '0.22.2', gateway: '0.0.0' };

/** `release` is `later`, `gateway` or a version. A version before 0.18 is played as 0.18, one after 0.20 as 0.20. */
export function habitsOf(release = '0.18.2'): Habits {
  const isLater = release in LATER_VERSIONS;
  const minor = isLater ? Infinity : Number(release.split('.')[1]);
  return {
    version: LATER_VERSIONS[release] ?? release,
    isLater,
    isGateway: release === 'gateway',
    compactCommand: minor >= 20 ? 'compress' : 'compact',
    makesTitles: minor >= 19,
    repairsAtLoad: minor >= 19,
    storesNudgedReplies: minor >= 19,
    resetClearsTokens: minor >= 19,
    resendsStoppedPrompt: minor >= 20,
    jamsOnStop: !isLater,
    summaryOpensAsUser: minor >= 20,
  };
}
