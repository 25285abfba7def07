/** What our extension adds to Hermes, by the name of its Python module, in the order that the Inspector lists them. */
export const FEATURES = {
  rewind: 'Edit and ask again',
  copies: 'Continue any chat, fork from a turn',
  skills: 'Skills as commands',
  effort: 'Reasoning effort',
  models: 'Models of every provider',
  cli_tools: "The CLI's tools and limits",
  clarify: 'Clarifying questions',
  sudo: 'The sudo password',
  skill_keys: "A skill's key",
  patience: 'Requests that wait for you',
  clean_stop: 'Stop without a restart',
  subagents: 'Subagents',
  subagent_requests: 'Subagents that ask',
  processes: 'Background processes',
  reports: 'Results of background work',
  live_output: "A command's live output",
  cost: 'Cost of each turn',
  warm_up: 'A head start for the first message',
  no_empty_chats: "No empty chats in Hermes's list",
  own_keys: 'Each endpoint its own key',
  hidden_keys: "No key in a provider's error",
} as const;

export type Feature = keyof typeof FEATURES;

export const FEATURE_NAMES = Object.keys(FEATURES).filter((name): name is Feature => name in FEATURES);

/** `features` has why each is off, and null for one that is on. */
export type ExtensionStatus =
  { type: 'off'; reason: string } | { type: 'on'; features: Partial<Record<string, string | null>> };

/** Null if the feature is on. */
export function whyMissing(status: ExtensionStatus, feature: Feature): string | null {
  if (status.type === 'off') return status.reason;
  const reason = status.features[feature];
  return reason === undefined ? 'This Hermes does not offer it.' : reason;
}

/** `status` is null until an agent has answered. */
export function hasFeature(status: ExtensionStatus | null | undefined, feature: Feature): boolean {
  return !!status && whyMissing(status, feature) === null;
}
