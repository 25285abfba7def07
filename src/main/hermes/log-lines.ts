const RECORD = /^\d{4}-\d\d-\d\d [\d:,]+ \[(\w+)\] ([\w.]+): (Prompt on session)?/;

/**
 * Gives a test for each line of Hermes's output, in order: whether it may quote what the user wrote. Hermes's routine
 * records do, apart from those on MCP servers, and a quoted prompt runs on over its own line ends.
 */
export function promptQuoteDetector(): (line: string) => boolean {
  let isInPrompt = false;
  return (line) => {
    const [, level, logger, prompt] = RECORD.exec(line) ?? [];
    if (level === undefined) return isInPrompt;
    isInPrompt = prompt !== undefined;
    return (level === 'INFO' || level === 'DEBUG') && logger !== 'tools.mcp_tool';
  };
}
