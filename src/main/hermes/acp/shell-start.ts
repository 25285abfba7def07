import type { Failure } from '#shared/failure';
import type { AgentProcess } from './agent-process';

/** A shell starts within seconds, and Hermes itself gives its try of Git Bash 15. */
const OVERDUE_MS = 20_000;

const HUNG: Failure = {
  kind: 'timeout',
  cause: `Git Bash has not started for Hermes after ${OVERDUE_MS / 1000} s. On Windows, some releases of Hermes hang there at their first command or file tool.`,
  remedy:
    'Stop the turn. Then switch the extension on in Settings, run `hermes update`, or use Hermes in WSL as a server with the command prefix `wsl`.',
};

export function shellStartIn(logLine: string): 'begun' | 'done' | null {
  if (logLine.includes('Creating new local environment for ')) return 'begun';
  return logLine.includes('local environment ready for ') ? 'done' : null;
}

/** Over ACP on Windows, Hermes can wait for its shell for good. Only its log shows that. */
export function watchShellStart(peer: AgentProcess, onHung: (failure: Failure) => void): void {
  let overdue: NodeJS.Timeout | undefined;
  peer.onOutput.add((line) => {
    const start = shellStartIn(line);
    if (start) clearTimeout(overdue);
    if (start === 'begun') overdue = setTimeout(() => onHung({ ...HUNG, details: line }), OVERDUE_MS);
  });
  void peer.gone.then(() => clearTimeout(overdue));
}
