import type { McpStatus } from '#shared/chat';

const LINE = /\btools\.mcp_tool: (?:Failed to connect to )?MCP server '(?<name>[^']+)'(?<rest>.*)/;

/** Hermes says how its MCP servers fare on stderr and nowhere else. A line that is no news gives the same list back. */
export function readMcpLine(servers: McpStatus[], line: string, now: number): McpStatus[] {
  const { name, rest = '' } = LINE.exec(line)?.groups ?? {};
  if (name === undefined) return servers;
  const state = stateIn(rest, line.includes('Failed to connect to'));
  if (!state) return servers;
  const old = servers.find((server) => server.name === name);
  const troubleSince = old?.troubleSince ?? (state.type === 'connected' ? undefined : now);
  const next: McpStatus = {
    name,
    state,
    ...(state.type !== 'connected' && { error: /: (.*)/.exec(rest.replace(/\(command=.*?\)/, ''))?.[1] ?? old?.error }),
    ...(troubleSince !== undefined && {
      troubleSince,
      costMs: old?.state.type === 'failed' ? old.costMs : now - troubleSince,
    }),
  };
  return old ? servers.map((server) => (server === old ? next : server)) : [...servers, next];
}

function stateIn(words: string, isFailure: boolean): McpStatus['state'] | null {
  const attempt = /^ (?:initial connection failed|connection lost) \(attempt (\d+\/\d+)\)/.exec(words)?.[1];
  if (attempt) return { type: 'retrying', attempt };
  const tools = /^ \(\w+\): registered (\d+) tool/.exec(words)?.[1];
  if (tools) return { type: 'connected', tools: Number(tools) };
  return isFailure || words.startsWith(' failed ') ? { type: 'failed' } : null;
}
