import { ChevronRight, FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '#shared/counted';
import { folderName } from '#shared/folder-name';
import { editsIn } from '#shared/transcript/edits';
import type { Turn } from '#shared/transcript/model';
import { DiffStat, DiffView } from '../output/DiffView';
import { useDisclosure } from './expanded';

export function EditedFiles({ turn }: { turn: Turn }): ReactNode {
  const [open, toggle] = useDisclosure(`${turn.id}:files`);
  const diffs = editsIn(turn);
  const paths = [...new Set(diffs.map(({ path }) => path))];
  if (paths.length === 0) return null;
  return (
    <div className="edited-files">
      <button type="button" className="disclosure" aria-expanded={open} onClick={toggle}>
        <FileDiff />
        <span>{counted(paths.length, 'file')} edited</span> <DiffStat diffs={diffs} />{' '}
        <span className="clipped grow quiet">{paths.map(folderName).join(', ')}</span>
        <ChevronRight className="chevron" />
      </button>
      {open && diffs.map((diff, index) => <DiffView key={index} diff={diff} />)}
    </div>
  );
}
