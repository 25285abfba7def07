import './output.css';
import { type ReactNode, useState } from 'react';
import type { FileDiff } from '#shared/transcript/model';
import { diffLines } from './diff-lines';
import { VisibleText } from './VisibleText';

const SHOWN_AT_FIRST = 500;

export function DiffView({ diff }: { diff: FileDiff }): ReactNode {
  const [whole, setWhole] = useState(false);
  const lines = diffLines(diff);
  const shown = whole ? lines : lines.slice(0, SHOWN_AT_FIRST);
  return (
    <figure className="diff" dir="ltr">
      <figcaption>
        <VisibleText text={diff.path} />
      </figcaption>
      <pre>
        {shown.map(({ mark, text }, index) => (
          <span key={index} className="diff-line" data-mark={mark}>
            <span>{mark === '@' ? ' ' : mark}</span>
            <span>
              <VisibleText text={text.replace(/\r$/, '')} />
            </span>
          </span>
        ))}
      </pre>
      {shown.length < lines.length && (
        <button type="button" className="link-button" onClick={() => setWhole(true)}>
          Show {lines.length - shown.length} more lines
        </button>
      )}
    </figure>
  );
}

export function DiffStat({ diffs }: { diffs: FileDiff[] }): ReactNode {
  const count = (wanted: string): number => diffs.flatMap(diffLines).filter(({ mark }) => mark === wanted).length;
  return (
    <span className="diff-stat figure">
      +{count('+')} −{count('-')}
    </span>
  );
}
