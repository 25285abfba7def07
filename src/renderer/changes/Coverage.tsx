import './Coverage.css';
import { Info } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { ChangeSet } from '#shared/changes';
import { shortPath } from '../files/file-labels';
import { hostPlatform } from '../shell/window-store';
import { VisibleText } from '../output/VisibleText';
import { BACKGROUND_NOTE, caveatNote, OMISSION_REASONS } from './coverage-notes';

type Covered = Pick<ChangeSet, 'caveats' | 'omitted' | 'folder'> & Partial<Pick<ChangeSet, 'kind'>>;

const FIRST_PATHS = 3;

/** Says what a set of changes does not cover, or nothing if it covers all. */
export function Coverage({ set }: { set: Covered }): ReactNode {
  const [count, setCount] = useState(FIRST_PATHS);
  const { caveats, omitted, folder } = set;
  const notes = [...caveats.map(caveatNote), ...(set.kind === 'background' ? [BACKGROUND_NOTE] : [])];
  if (notes.length === 0 && omitted.length === 0) return null;
  return (
    <div className="coverage" role="note" aria-label="What is not covered">
      <Info size={14} />
      <div tabIndex={count > FIRST_PATHS ? 0 : undefined}>
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {omitted.length > 0 && (
          <p>
            Changed, but cannot be undone:{' '}
            {omitted.slice(0, count).map(({ path, why }, index) => (
              <Fragment key={path}>
                {index > 0 && ', '}
                <code dir="ltr">
                  <VisibleText text={shortPath(path, folder, hostPlatform())} showsBreaks />
                </code>{' '}
                ({OMISSION_REASONS[why]})
              </Fragment>
            ))}{' '}
            {omitted.length > count && (
              <button type="button" className="link-button" onClick={() => setCount(count * 10)}>
                and {(omitted.length - count).toLocaleString('en')} more
              </button>
            )}
          </p>
        )}
      </div>
    </div>
  );
}
