export interface ModelChoice {
  provider: string;
  model: string;
}

/** The model's prefix names one maker, and the provider serves only another's. */
export interface ModelMismatch extends ModelChoice {
  switchProvider: ModelChoice;
  dropPrefix: ModelChoice;
}

export interface McpDiagnosis {
  /** Its entry in config.yaml, with secrets masked. */
  entry: string;
  cause: string;
  remedy: string;
}

/** What config.yaml says, as far as the window shows it. */
export interface ConfigFacts {
  reasoningEffort: string | null;
  approvalsOff: boolean;
  mismatch: ModelMismatch | null;
  mcpServers: { name: string; enabled: boolean }[];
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

/** 18 for 0.18.2. An unknown version counts as the newest. */
export function minorOf(version: string | null): number {
  return Number(version?.match(/^v?0\.(\d+)/)?.[1] ?? Infinity);
}
