import { toolCalls, type Turn } from './model';

/** Whether asking again adds a turn, and replaces none: where a turn broke off after it had used tools, that work stays. */
export function keepsWork(turn: Turn): boolean {
  return (turn.outcome.type === 'failed' || turn.outcome.type === 'cut') && toolCalls(turn).length > 0;
}
