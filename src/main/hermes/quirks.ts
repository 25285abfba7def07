import { minorOf } from '#shared/diagnosis';

/** Behaviour of a Hermes release that no capability or column reveals. An unknown version counts as the newest. */
export interface Quirks {
  /** To 0.12, thought chunks hold only the text of the CLI's spinner. */
  spinnerThoughts: boolean;
  /** 0.11 replays nothing on load. */
  neverReplays: boolean;
  /** To 0.16, loading a session rewrites it without its timestamps or reasoning. */
  loadLosesData: boolean;
  /** To 0.17, a compaction's child session is also copied over the first one. Later, load stops at the first. */
  copiesChainToRoot: boolean;
}

export function quirksOf(version: string | null): Quirks {
  return {
    spinnerThoughts: isAtMost(version, 12),
    neverReplays: isAtMost(version, 11),
    loadLosesData: isAtMost(version, 16),
    copiesChainToRoot: isAtMost(version, 17),
  };
}

/** Whether this is release 0.`minor` or an older one. */
export function isAtMost(version: string | null, minor: number): boolean {
  return minorOf(version) <= minor;
}

const SPINNER_VERBS =
  'pondering|contemplating|musing|cogitating|ruminating|deliberating|mulling|reflecting|processing|reasoning|' +
  'analyzing|computing|synthesizing|formulating|brainstorming';

const SPINNER = new RegExp(String.raw`^(?=.*\P{ASCII})[^A-Za-z\d\n]{3,24} (?:${SPINNER_VERBS})\.\.\.$`, 'u');

/** A face and a verb, such as `(¬‿¬) pondering...`. */
export function isSpinnerText(chunk: string): boolean {
  return SPINNER.test(chunk);
}

/** A whole chunk that is the CLI's warning at start-up. Anything else that starts with "Warning:" is the model's. */
export function isStartupWarning(chunk: string): boolean {
  return /^Warning: Unknown toolsets: [\w, .:-]+\n*$/.test(chunk);
}

/** 0.13 and later answer so when they believe that a turn is running. */
export function isQueuedNotice(chunk: string): boolean {
  return /^Queued for the next turn\. \(\d+ queued\)$/.test(chunk);
}

/** Hermes puts its acknowledgement of a /steer into the running reply. */
export function isSteerNotice(chunk: string): boolean {
  return /^(?:⏩ Steer queued for the active turn: |⚠️ Steer failed: )/u.test(chunk);
}

/** To 0.16, this arrives as reply text after a cancel. */
export function isInterruptNotice(chunk: string): boolean {
  return /^\s*Operation interrupted[:. ]/.test(chunk);
}

/** A prompt without the marks that Hermes stores in place of its images. */
export function withoutImageMarks(prompt: string): string {
  return prompt.replace(/(?:\s*\[(?:screenshot|Image attachment)\])+$/, '').trim();
}
