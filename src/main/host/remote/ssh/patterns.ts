function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** OpenSSH's patterns know `*` and `?`. */
export function wildcard(pattern: string): RegExp {
  return new RegExp(`^${escapeRegExp(pattern).replaceAll('\\*', '.*').replaceAll('\\?', '.')}$`);
}

/** True if a pattern matches and none that begins with `!` does. */
export function matchesList(patterns: string[], name: string): boolean {
  const matching = patterns.filter((pattern) => wildcard(pattern.replace(/^!/, '')).test(name));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}
