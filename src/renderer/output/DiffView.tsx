import './output.css';
import { Fragment, memo, type ReactNode, useMemo, useState } from 'react';
import { counted } from '#shared/counted';
import type { FileDiff } from '#shared/transcript/model';
import { PathLink } from '../files/PathLink';
import { languageOf, useHighlightedLines } from '../markdown/highlight-lines';
import type { Span } from '../markdown/highlight-worker';
import { endingNote, firstPages, hasMixedEndings, sideOf } from './diff-display';
import { type DiffLine, type Hunk, parseDiff, type ParsedDiff } from './diff-lines';
import { changedWords, type Stretch } from './diff-words';
import { LineText } from './LineText';
import { VisibleText } from './VisibleText';

export const DiffView = memo(function DiffView({ diff }: { diff: FileDiff }): ReactNode {
  const [pages, setPages] = useState(1);
  const parsed = parseDiff(diff);
  const { shown, left } = useMemo(() => firstPages(parsed.hunks, pages), [parsed, pages]);
  const words = useMemo(() => new Map(shown.flatMap(({ lines }) => [...changedWords(lines)])), [shown]);
  const isMixed = useMemo(() => hasMixedEndings(parsed), [parsed]);
  const oldColours = useColours(parsed, '+', diff.path);
  const newColours = useColours(parsed, '-', diff.path);
  const highest = shown
    .flatMap(({ lines }) => lines)
    .reduce((most, { oldNumber = 0, newNumber = 0 }) => Math.max(most, oldNumber, newNumber), 0);
  const firstChange = shown[0]?.lines.find(({ mark }) => mark !== ' ');
  const digits = highest === 0 ? 0 : Math.max(2, String(highest).length);
  return (
    <figure className="diff" dir="ltr">
      <figcaption>
        <span className="diff-path">
          {isOfSeveralFiles(diff) ? (
            <VisibleText text={diff.path} />
          ) : (
            <PathLink path={diff.path} line={firstChange?.newNumber ?? firstChange?.oldNumber}>
              <VisibleText text={diff.path} />
            </PathLink>
          )}
        </span>{' '}
        <DiffStat diffs={[diff]} />
      </figcaption>
      {shown.length === 0 && <p className="diff-gap">No lines change</p>}
      <pre>
        {shown.map((hunk, index) => (
          <Fragment key={index}>
            <Gap hunk={hunk} isFirst={index === 0} />
            {hunk.lines.map((line, row) => (
              <Line
                key={row}
                path={diff.path}
                line={line}
                digits={digits}
                spans={(line.mark === '-' ? oldColours : newColours).get(line)}
                changed={words.get(line)}
                note={endingNote(line, isMixed)}
              />
            ))}
          </Fragment>
        ))}
      </pre>
      {left > 0 && (
        <button type="button" className="link-button" onClick={() => setPages(pages * 4)}>
          Show more ({counted(left, 'line')} left)
        </button>
      )}
    </figure>
  );
});

/** Such a patch has a list of paths in place of one. */
function isOfSeveralFiles(diff: FileDiff): boolean {
  return 'patch' in diff && diff.path.includes(', ');
}

function useColours(parsed: ParsedDiff, without: '+' | '-', path: string): Map<DiffLine, Span[] | undefined> {
  const side = useMemo(
    () => (without === '+' && parsed.removed === 0 ? [] : sideOf(parsed, without)),
    [parsed, without],
  );
  const code = useMemo(() => side.map(({ text }) => text).join('\n'), [side]);
  const spans = useHighlightedLines(code, languageOf(path));
  return useMemo(() => new Map(side.map((line, index) => [line, spans[index]])), [side, spans]);
}

function Gap({ hunk: { skipped, heading }, isFirst }: { hunk: Hunk; isFirst: boolean }): ReactNode {
  if (isFirst && skipped === 0 && heading === '') return null;
  const words = [skipped > 0 ? counted(skipped, 'unchanged line') : '', heading].filter((text) => text !== '');
  return (
    <span className="diff-gap">
      <VisibleText text={words.join(' · ') || '⋯'} />
    </span>
  );
}

interface LineProps {
  path: string;
  line: DiffLine;
  /** The width of a column of numbers, or 0 where the diff has none. */
  digits: number;
  spans: Span[] | undefined;
  changed: Stretch[] | undefined;
  note: string;
}

const Line = memo(function Line({ path, line, digits, ...drawn }: LineProps): ReactNode {
  return (
    <span className="diff-row">
      {digits > 0 && (
        <span className="diff-numbers" style={{ gridAutoColumns: `${digits}ch` }}>
          <LineNumber path={path} shown={line.oldNumber} opens={line.newNumber} />
          <LineNumber path={path} shown={line.newNumber} />
        </span>
      )}
      <LineText line={line} {...drawn} />
    </span>
  );
});

/** It is no tab stop, as there can be thousands. By keyboard, the path opens the file at its first change. */
function LineNumber({ path, shown, opens = shown }: { path: string; shown?: number; opens?: number }): ReactNode {
  return shown === undefined ? (
    <span />
  ) : (
    <PathLink path={path} line={opens} tabIndex={-1}>
      {shown}
    </PathLink>
  );
}

export function DiffStat({ diffs }: { diffs: FileDiff[] }): ReactNode {
  const total = (side: 'added' | 'removed'): string =>
    diffs.reduce((sum, diff) => sum + parseDiff(diff)[side], 0).toLocaleString('en');
  return (
    <span className="diff-stat figure">
      <span className="diff-added">+{total('added')}</span> <span className="diff-removed">−{total('removed')}</span>
    </span>
  );
}
