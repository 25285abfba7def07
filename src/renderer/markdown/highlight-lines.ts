import { useMemo } from 'react';
import { folderName } from '#shared/folder-name';
import { spansByLine } from '../output/span-lines';
import { useHighlight } from './highlight';
import type { Span } from './highlight-worker';

/** Endings that the highlighter does not know as the name of a language. */
const LANGUAGES = new Map([
  ['h', 'c'],
  ['cc', 'cpp'],
  ['hpp', 'cpp'],
  ['htm', 'html'],
  ['svg', 'xml'],
  ['ex', 'elixir'],
  ['exs', 'elixir'],
  ['pl', 'perl'],
  ['pyi', 'python'],
  ['cfg', 'ini'],
  ['patch', 'diff'],
]);

/** A name with no ending, such as `Makefile`, stands for itself. */
export function languageOf(path: string): string {
  const ending = folderName(path).split('.').at(-1)?.toLowerCase() ?? '';
  return LANGUAGES.get(ending) ?? ending;
}

/** The spans of each line of the code. Lines are plain until their colours are ready. */
export function useHighlightedLines(code: string, language: string): Span[][] {
  const { spans, length } = useHighlight(code, language);
  return useMemo(() => spansByLine([...spans, [code.slice(length), null]]), [code, spans, length]);
}
