import type { ReactNode } from 'react';

/** Plain text in which backticks mark a command. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split('`').map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece));
}
