import type { Turn } from '#shared/transcript/model';
import { isRunning, type Work } from '#shared/work';
import type { ChatState } from '../machine-terms';

/** What may be writing to a chat's folder. */
export interface Doings {
  /** The turn that this app runs now. */
  turnId: string | null;
  /** A turn goes on without us, under a relay or in a gateway. */
  hasTurnElsewhere: boolean;
  subagents: number;
  processes: number;
  /** It stays set a moment after the last job, and is all that is known without the extension. */
  hasBackgroundWork: boolean;
}

export function hasTurnElsewhere({ agent, gateway }: ChatState): boolean {
  return gateway === 'busy' || (agent.type === 'elsewhere' && agent.writer === 'server');
}

export function doingsOf(state: ChatState, open: Turn | null, work: Work, hasBackgroundWork: boolean): Doings {
  return {
    turnId: open?.id ?? null,
    hasTurnElsewhere: hasTurnElsewhere(state),
    subagents: work.subagents.filter(isRunning).length,
    processes: work.processes.filter(isRunning).length,
    hasBackgroundWork,
  };
}
