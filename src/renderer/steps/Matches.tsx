import { type ReactNode, useState } from 'react';
import type { FileMatches } from '#shared/transcript/step-view';
import { PathLink } from '../files/PathLink';
import { VisibleText } from '../output/VisibleText';

/** Each path and line is a stop for Tab, so a long list must be asked for. */
const FILES_AT_FIRST = 20;

export function Matches({ files, isWhole }: { files: FileMatches[]; isWhole: boolean }): ReactNode {
  const [isAsked, setIsAsked] = useState(false);
  const shown = isWhole || isAsked ? files : files.slice(0, FILES_AT_FIRST);
  return (
    <div className="step-box">
      <ul className="step-scroll step-matches" dir="ltr">
        {shown.map(({ path, lines, count = lines.length }) => (
          <li key={path}>
            <div className="step-path">
              <PathLink path={path} {...(lines[0] && { line: lines[0].number })}>
                <VisibleText text={path} />
              </PathLink>{' '}
              {count > 0 && <span className="quiet figure">{count}</span>}
            </div>
            {lines.map(({ number, text }) => (
              <div key={number} className="step-match">
                <PathLink path={path} line={number}>
                  <span className="quiet figure">{number}</span> <span>{text.trim()}</span>
                </PathLink>
              </div>
            ))}
          </li>
        ))}
      </ul>
      {shown.length < files.length && (
        <button type="button" className="link-button" onClick={() => setIsAsked(true)}>
          Show all {files.length.toLocaleString('en')} files
        </button>
      )}
    </div>
  );
}
