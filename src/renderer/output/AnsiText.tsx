import './output.css';
import Anser from 'anser';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';

const SHOWN_AT_FIRST = 50_000;

/** The theme's own colours, which stay readable on its background. */
const COLORS: Record<string, string> = {
  red: 'var(--bad)',
  green: 'var(--good)',
  yellow: 'var(--warn)',
  blue: 'var(--blue)',
  magenta: 'var(--violet)',
  cyan: 'var(--teal)',
  black: 'var(--text-quiet)',
};

export function AnsiText({ text, whole = false }: { text: string; whole?: boolean }): ReactNode {
  const [asked, setAsked] = useState(false);
  const shown = whole || asked ? text : text.slice(0, SHOWN_AT_FIRST);
  const runs = useMemo(() => Anser.ansiToJson(shown, { use_classes: true, remove_empty: true }), [shown]);
  return (
    <>
      <pre className="ansi" dir="ltr">
        {runs.map((run, index) => (
          <span key={index} style={styleOf(run)}>
            {run.content}
          </span>
        ))}
      </pre>
      {shown.length < text.length && (
        <button type="button" className="link-button" onClick={() => setAsked(true)}>
          Show {(text.length - shown.length).toLocaleString('en')} more characters
        </button>
      )}
    </>
  );
}

function styleOf({ fg, fg_truecolor: exact, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    color: exact ? `rgb(${exact})` : COLORS[fg?.replace(/^ansi-(?:bright-)?/, '')],
    fontWeight: decorations.includes('bold') ? 700 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  };
}
