import './CodeLines.css';
import { memo, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { languageOf, useHighlightedLines } from '../markdown/highlight-lines';
import type { Span } from '../markdown/highlight-worker';
import { isVeryLong, linesOf, type Piece, piecesOf, sectionsOf, stretchesOf } from './code-pieces';
import { KeepSelection } from './KeepSelection';

interface Props {
  text: string;
  /** Gives the language, where that is not named. */
  path?: string;
  language?: string;
  firstLine?: number;
  /** The numbers of the first and the last line to mark. */
  marked?: { from: number; to: number };
}

/**
 * Highlighted text with line numbers. All of the text is always in the page, so that it can be selected whole, but a
 * piece of it gets its rows and colours only once it has come near the view.
 */
export function CodeLines({ text, path = '', language = languageOf(path), firstLine = 1, marked }: Props): ReactNode {
  const lines = useMemo(() => linesOf(text), [text]);
  const sections = useMemo(() => sectionsOf(lines), [lines]);
  const style = { tabSize: 4, '--digits': String(firstLine + lines.length - 1).length };
  return (
    <div className="code-lines" dir="ltr" style={style}>
      {sections.map((section) => (
        <Section
          key={section.start}
          section={section}
          language={language}
          linesInAll={lines.length}
          firstLine={firstLine}
          markFrom={marked?.from ?? 0}
          markTo={marked?.to ?? -1}
        />
      ))}
    </div>
  );
}

interface Numbering {
  firstLine: number;
  markFrom: number;
  markTo: number;
}

interface SectionProps extends Numbering {
  section: Piece;
  language: string;
  linesInAll: number;
}

const Section = memo(function Section({ section, language, linesInAll, ...numbering }: SectionProps): ReactNode {
  const pieces = useMemo(() => piecesOf(section, linesInAll), [section, linesInAll]);
  const [wasNear, setWasNear] = useState(false);
  const code = useMemo(() => (wasNear ? section.lines.join('\n') : ''), [section, wasNear]);
  const coloured = useHighlightedLines(code, language);
  return pieces.map((piece) => (
    <Rows
      key={piece.start}
      piece={piece}
      spansOf={(index) => (wasNear ? coloured[index - section.start] : undefined)}
      onNear={() => setWasNear(true)}
      {...numbering}
    />
  ));
});

interface RowsProps extends Numbering {
  piece: Piece;
  spansOf: (index: number) => Span[] | undefined;
  onNear: () => void;
}

function Rows({ piece: { start, lines }, spansOf, onNear, firstLine, markFrom, markTo }: RowsProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [wasNear, setWasNear] = useState(false);
  const cameNear = useEffectEvent(() => {
    setWasNear(true);
    onNear();
  });
  useEffect(() => {
    if (wasNear || !element.current) return undefined;
    const observer = new IntersectionObserver((entries) => entries.some((each) => each.isIntersecting) && cameNear(), {
      scrollMargin: '800px',
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [wasNear]);

  const first = firstLine + start;
  const isMarked = markFrom >= first && markFrom < first + lines.length;
  const hasRows = wasNear || start === 0 || isMarked || lines.some(isVeryLong);
  return (
    <div ref={element} className="code-piece" style={{ containIntrinsicBlockSize: `auto ${lines.length}lh` }}>
      <KeepSelection within={element}>
        {hasRows ? (
          lines.map((line, index) => (
            <div
              key={index}
              className="code-line"
              data-line={first + index}
              aria-current={first + index >= markFrom && first + index <= markTo ? 'location' : undefined}
            >
              {isVeryLong(line) ? stretchesOf(line).map(drawStretch) : (spansOf(start + index)?.map(drawSpan) ?? line)}
              {'\n'}
            </div>
          ))
        ) : (
          <div className="code-line">{`${lines.join('\n')}\n`}</div>
        )}
      </KeepSelection>
    </div>
  );
}

function drawStretch(text: string, index: number): ReactNode {
  return (
    <span key={index} className="code-stretch">
      {text}
    </span>
  );
}

function drawSpan([words, color]: Span, index: number): ReactNode {
  if (!color) return words;
  return (
    <span key={index} style={{ color }}>
      {words}
    </span>
  );
}
