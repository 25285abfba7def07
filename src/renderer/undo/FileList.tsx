import './undo.css';
import type { ReactNode } from 'react';
import { counted } from '#shared/counted';
import { VisibleText } from '../output/VisibleText';

/** Nobody reads further in so small a box. The Changes tab has them all. */
const MAX_FILES = 200;

interface Props {
  name: string;
  files: { path: string; aside?: string }[];
}

export function FileList({ name, files }: Props): ReactNode {
  return (
    <ul className="undo-files" aria-label={name} tabIndex={0}>
      {files.slice(0, MAX_FILES).map(({ path, aside }, index) => (
        <li key={index}>
          <code>
            <VisibleText text={path} showsBreaks />
          </code>{' '}
          {aside && (
            <span className="quiet">
              <VisibleText text={aside} showsBreaks />
            </span>
          )}
        </li>
      ))}
      {files.length > MAX_FILES && <li className="quiet">and {counted(files.length - MAX_FILES, 'more file')}</li>}
    </ul>
  );
}
