import './output.css';
import type { ReactNode } from 'react';

/** Control, format and bidirectional characters, which can make a command read as another. */
const HIDDEN = /([^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}])/u;

const HIDDEN_OR_BREAK = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

/** `showsBreaks` is for a name on one line, in which a tab or a line break would pass for a space. */
export function VisibleText({ text, showsBreaks = false }: { text: string; showsBreaks?: boolean }): ReactNode {
  return text.split(showsBreaks ? HIDDEN_OR_BREAK : HIDDEN).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} className="hidden-character" data-character={piece}>
        U+{piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}
      </span>
    ),
  );
}
