import type { PermissionOption } from '#shared/chat';
import type { Feature } from '#shared/extension';
import type { Turn } from '#shared/transcript/model';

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
  /** From 0.20, a process puts a stopped prompt to the model again, in front of the next one. */
  repeatsStoppedPrompt: boolean;
  /** To 0.20, a prompt that ends in an error leaves the session marked as running for good. */
  jamsOnError: boolean;
  /** A cancel outlasts its turn, or one that has just ended, and can spoil the next. */
  keepsCancel: boolean;
  /** To 0.20 a request is denied after this long, with no word of it. Later the limit is a setting, and not on the wire. */
  permissionMs: number | null;
}

export function quirksOf(version: string | null): Quirks {
  return {
    spinnerThoughts: isAtMost(version, 12),
    neverReplays: isAtMost(version, 11),
    loadLosesData: isAtMost(version, 16),
    copiesChainToRoot: isAtMost(version, 17),
    repeatsStoppedPrompt: !isAtMost(version, 19),
    jamsOnError: isAtMost(version, 20),
    keepsCancel: true,
    permissionMs: isAtMost(version, 20) ? 60_000 : null,
  };
}

/** The quirks that are left where these features of our extension are on. */
export function mended(quirks: Quirks, isOn: (feature: Feature) => boolean): Quirks {
  return {
    ...quirks,
    ...(isOn('clean_stop') && { repeatsStoppedPrompt: false, jamsOnError: false, keepsCancel: false }),
    ...(isOn('patience') && { permissionMs: null }),
  };
}

/** Faults of a release that its user should know of. An unknown version has none that we know. */
export function knownFaults(version: string | null): string[] {
  const minor = minorOf(version);
  return [
    minor <= 13 && 'It never asks for permission: it denies risky commands by itself. Update to 0.14 or later.',
    minor === 14 && 'It edits files without asking. Update to 0.15 or later.',
    minor <= 12 && 'It sends a reply only when it is complete, and sends no reasoning.',
    minor <= 16 && 'It resets the times of stored messages when a chat is continued.',
  ].filter((fault) => fault !== false);
}

/** 18 for 0.18.2. An unknown version counts as the newest, and so does 0.0.0, which a gateway can give. */
export function minorOf(version: string | null): number {
  return Number(version?.match(/^v?0\.(\d+)/)?.[1] ?? 0) || Infinity;
}

/** A load joins a prompt that got no reply to the next one, and drops a reply that Hermes had the model follow up. */
export function isRewrittenByLoad({ prompt, parts }: Turn): boolean {
  if (parts.length === 0) return prompt !== null;
  const said = parts.filter(({ type }) => type === 'text' || type === 'tool');
  return said.some(({ type }, index) => type === 'text' && said[index + 1]?.type === 'text');
}

/** Whether a choice allows more than one request, but only until Hermes ends. `allow_always` goes into config.yaml. */
export function isForThisProcess({ id, allows, lasting }: PermissionOption): boolean {
  return allows && lasting && id !== 'allow_always';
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

/** The source of the sessions that we make. */
export const OWN_SOURCE = 'acp';
