import './output.css';
import type { ReactNode } from 'react';

/** Control, format and bidirectional characters, which can make a command read as another. */
const HIDDEN = /([^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}])/u;

export function VisibleText({ text }: { text: string }): ReactNode {
  return text.split(HIDDEN).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} className="hidden-character">
        U+{piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}
      </span>
    ),
  );
}
