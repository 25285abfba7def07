const SECRETS = [
  /(?<=\bBearer )\S+/gi,
  /(?<=:\/\/[^\s/:@]{0,64}:)[^\s/@]+(?=@)/g,
  /(?<=(?:key|token|secret|password|passwd|auth)\w{0,20}["']?(?:=|: ?)["']?)[^\s&"',]+/gi,
  /\b(?:sk|pk|ghp|gho|github_pat|xox[a-z]|hf|gsk)[-_][\w.-]{6,}/g,
  /\b(?=[\w-]{0,64}\d)[A-Za-z0-9_]{32,}\b/g,
];

/** Hides what looks like a key or a password. */
export function maskSecrets(text: string): string {
  return SECRETS.reduce((sofar, secret) => sofar.replace(secret, '•••'), text);
}
