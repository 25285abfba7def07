import './output.css';
import { Fragment, type ReactNode, useState } from 'react';
import { counted } from '#shared/counted';
import type { Span } from '../markdown/highlight-worker';
import { firstWindow, runsOf } from './diff-display';
import type { DiffLine } from './diff-lines';
import type { Stretch } from './diff-words';
import { VisibleText } from './VisibleText';

/** How much more of a long line one click shows. Laying out all of a minified file would take seconds. */
const STEP_CHARS = 20_000;

interface Props {
  line: DiffLine;
  spans: Span[] | undefined;
  changed: Stretch[] | undefined;
  note: string;
}

/** A line of a diff with its mark, its colours and its changed words. `data-from` is where the drawn part starts. */
export function LineText({ line: { mark, text }, spans = [], changed = [], note }: Props): ReactNode {
  const [[stepsBack, stepsOn], setSteps] = useState<[number, number]>([0, 0]);
  const [start, end] = firstWindow(text.length, changed);
  const [from, to] = [Math.max(0, start - stepsBack * STEP_CHARS), Math.min(text.length, end + stepsOn * STEP_CHARS)];
  const runs = runsOf(
    text.slice(from, to),
    from === 0 ? spans : [],
    changed.map(([first, last]) => [Math.max(0, first - from), Math.max(0, last - from)]),
  );
  const Changed = mark === '+' ? 'ins' : 'del';
  return (
    <span className="diff-line" data-mark={mark}>
      <span className="diff-mark">{mark}</span>
      <span className="diff-text" data-from={from}>
        {from > 0 && <More left={from} word="earlier" onShow={() => setSteps([stepsBack + 1, stepsOn])} />}
        {runs.map((run, index) => {
          const Run = run.isChanged ? Changed : Fragment;
          return (
            <Run key={index}>
              {run.spans.map(([piece, color], at) => (
                <span key={at} style={color === null ? undefined : { color: readable(color) }}>
                  {run.isChanged && /^[ \t]+$/.test(piece) ? <Blanks text={piece} /> : <VisibleText text={piece} />}
                </span>
              ))}
            </Run>
          );
        })}
        {to < text.length && (
          <More left={text.length - to} word="more" onShow={() => setSteps([stepsBack, stepsOn + 1])} />
        )}
        {note !== '' && <span className="diff-note">{note}</span>}
        {/* An empty line is copied only if it has this. */}
        {text === '' && <br />}
      </span>
    </span>
  );
}

function More({ left, word, onShow }: { left: number; word: string; onShow: () => void }): ReactNode {
  const count = counted(left, `${word} character`);
  return (
    <button type="button" className="link-button diff-note" onClick={onShow}>
      Show {left > STEP_CHARS ? `${STEP_CHARS.toLocaleString('en')} of ${count}` : count}
    </button>
  );
}

/** Changed white space, in which spaces can be told from tabs. */
function Blanks({ text }: { text: string }): ReactNode {
  return text.match(/ +|\t/g)?.map((blank, index) => (
    <span key={index} data-blank={blank === '\t' ? 'tab' : 'space'}>
      {blank}
    </span>
  ));
}

/** Syntax colours are made for a plain background. On a tint they keep their contrast by leaning to the text's. */
function readable(color: string): string {
  return `color-mix(in srgb, ${color} var(--syntax-share, 100%), var(--text))`;
}
