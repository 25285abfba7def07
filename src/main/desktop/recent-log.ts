import type { Log, LogLine } from '#shared/log';
import { maskSecrets } from '#shared/secrets';

const KEPT_LINES = 1000;
const KEPT_CHARS = 1000;

/** One window's latest lines, in memory. Traffic has its own allowance, so that a long reply cannot push out the rest. */
export class RecentLog {
  readonly #traffic: LogLine[] = [];
  readonly #others: LogLine[] = [];

  constructor(private readonly toFile: Log) {}

  readonly log: Log = (source, line) => {
    const lines = source === 'sent' || source === 'received' ? this.#traffic : this.#others;
    // A slice would keep the whole of a large line alive.
    const text = line.length > KEPT_CHARS ? `${Buffer.from(line.slice(0, KEPT_CHARS)).toString()}…` : line;
    if (lines.push({ at: Date.now(), source, text }) > KEPT_LINES) lines.shift();
    this.toFile(source, line);
  };

  lines(): LogLine[] {
    return [...this.#others, ...this.#traffic].sort((a, b) => a.at - b.at);
  }
}

/**
 * For sharing. Hermes's ordinary lines quote prompts, commands and replies, so of its output only the MCP lines and
 * the level and logger of warnings are kept. The traffic is left out.
 */
export function shareable(lines: LogLine[], homes: string[]): string {
  const kept = lines.flatMap(({ at, source, text }) => {
    const words =
      source === 'hermes'
        ? /\[\w+\] tools\.mcp_tool: .*MCP.*|\[(?:WARNING|ERROR|CRITICAL)\] [\w.]+/.exec(text)?.[0]
        : source === 'app' && text;
    return words ? [`${new Date(at).toISOString()} ${source} ${words}`] : [];
  });
  return maskSecrets(
    homes.filter((home) => home.length > 1).reduce((text, home) => text.replaceAll(home, '~'), kept.join('\n')),
  );
}
