import { type CSSProperties, memo, type ReactNode, useRef } from 'react';
import { languageOf } from '../markdown/highlight-lines';
import { encodingNote, endingNote } from '../output/diff-display';
import { KeepSelection } from '../output/KeepSelection';
import { LineText } from '../output/LineText';
import { useColours } from './colours';
import type { Comparison, Side } from './comparison';
import { isLink, isUndone } from './file-facts';
import type { LineRow } from './rows';

/** Gives the style sheet the width of a file's line numbers. */
export function gutterOf({ lines }: Comparison): CSSProperties & { '--digits': number } {
  return { '--digits': Math.max(3, String(Math.max(lines.before.length, lines.after.length)).length) };
}

/** One row of code: a line with both its numbers, or side by side a line of each text. */
export const Lines = memo(function Lines({ row, isSplit }: { row: LineRow; isSplit: boolean }): ReactNode {
  const { file, edit, after, comparison } = row;
  return (
    <div
      className="change-lines"
      dir="ltr"
      style={gutterOf(comparison)}
      data-undone={(edit !== null && isUndone(file, edit)) || undefined}
    >
      {isSplit && file.before && file.after ? (
        (['before', 'after'] as const).map((side) => {
          const number = row[side];
          return (
            <div key={side} className="change-cell" data-side={side}>
              {number !== null && <LineNumber side={side} number={number} />}
              {number !== null && <Code row={row} side={side} number={number} />}
            </div>
          );
        })
      ) : (
        <div className="change-cell">
          <LineNumber side="before" number={row.before} />
          <LineNumber side="after" number={after} />
          <Code row={row} side={after === null ? 'before' : 'after'} number={after ?? row.before ?? 0} />
        </div>
      )}
    </div>
  );
});

/** It is no tab stop, as there can be thousands. The list handles its clicks, which can be drags over many rows. */
function LineNumber({ side, number }: { side: Side; number: number | null }): ReactNode {
  if (number === null) return <span className="change-number" />;
  return (
    <button
      type="button"
      className="change-number"
      tabIndex={-1}
      aria-label={`Comment on ${side === 'before' ? 'old line' : 'line'} ${number}`}
      data-number={number}
    />
  );
}

function Code({
  row: { file, edit, comparison },
  side,
  number,
}: {
  row: LineRow;
  side: Side;
  number: number;
}): ReactNode {
  const element = useRef<HTMLSpanElement>(null);
  const path = side === 'before' ? (file.renamedFrom ?? file).path : file.path;
  const spans = useColours(comparison.lines[side], number, languageOf(path));
  const line = comparison.line(side, number, edit !== null);
  const changed = edit === null ? undefined : comparison.words(edit, side, number);
  // A link's target has no line end to miss.
  const note = isLink(file[side]) ? '' : endingNote(line, comparison.hasMixedEndings) || encodingNote(line);
  return (
    <span ref={element} className="change-code">
      <KeepSelection within={element}>
        <LineText line={line} spans={spans} changed={changed} note={note} />
      </KeepSelection>
    </span>
  );
}
