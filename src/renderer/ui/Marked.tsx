import './Marked.css';
import type { ReactNode } from 'react';
import { composed } from '#shared/fuzzy';

interface Props {
  text: string;
  /** As a `Match` has them. */
  marks?: readonly number[];
  /** Where this text starts in the one that was matched. */
  from?: number;
}

/** Text in which the letters that a search has matched stand out. */
export function Marked({ text, marks = [], from = 0 }: Props): ReactNode {
  const runs: { text: string; isMarked: boolean }[] = [];
  let at = from;
  for (const letter of composed(text)) {
    const isMarked = marks.includes(at);
    const last = runs.at(-1);
    if (last?.isMarked === isMarked) last.text += letter;
    else runs.push({ text: letter, isMarked });
    at += letter.length;
  }
  return runs.map((run, index) =>
    run.isMarked ? (
      <mark key={index} className="matched">
        {run.text}
      </mark>
    ) : (
      run.text
    ),
  );
}
