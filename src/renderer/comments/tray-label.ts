import { counted } from '#shared/counted';
import type { LineComment } from '#shared/transcript/model';

export function trayLabel(comments: Pick<LineComment, 'path'>[]): string {
  const paths = [...new Set(comments.map(({ path }) => path))];
  const where = paths.length === 1 ? paths[0]?.split('/').at(-1) : counted(paths.length, 'file');
  return `${counted(comments.length, 'comment')} on ${where} ${comments.length === 1 ? 'goes' : 'go'} with your next message`;
}
