import { type FileDiff, toolCalls, type Turn } from './model';

/** What a turn's edit tools changed. They know nothing of what a command wrote, and a skill is no file of the project. */
export function editsIn(turn: Turn): FileDiff[] {
  return toolCalls(turn).flatMap(
    ({ status, name, diffs }) => (status === 'done' && name !== 'skill_manage' && diffs) || [],
  );
}
