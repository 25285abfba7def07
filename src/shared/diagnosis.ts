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
