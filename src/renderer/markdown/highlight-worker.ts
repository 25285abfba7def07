import { createHighlighterCore } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { bundledLanguages } from 'shiki/langs';

export type Span = [text: string, color: string | null];

export interface HighlightRequest {
  key: string;
  code: string;
  language: string;
}

export interface HighlightAnswer {
  key: string;
  spans: Span[];
}

const THEMES = { light: 'github-light-high-contrast', dark: 'github-dark-default' };
const GRAMMARS = new Map(Object.entries(bundledLanguages));

/** The time for a line includes compiling its grammar, which on a busy machine outlasts Shiki's default of 500 ms. */
const LINE_LIMITS = { tokenizeMaxLineLength: 2000, tokenizeTimeLimit: 10_000 };

const highlighter = createHighlighterCore({
  themes: [import('shiki/themes/github-light-high-contrast.mjs'), import('shiki/themes/github-dark-default.mjs')],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function spansOf(code: string, lang: string): Promise<Span[]> {
  const grammar = GRAMMARS.get(lang);
  if (!grammar) return [[code, null]];
  const shiki = await highlighter;
  await shiki.loadLanguage(grammar);
  return shiki
    .codeToTokensWithThemes(code, { lang, themes: THEMES, ...LINE_LIMITS })
    .flatMap((line, index): Span[] => [
      [index === 0 ? '' : '\n', null],
      ...line.map(({ content, variants: { light, dark } }): Span => [
        content,
        `light-dark(${light?.color}, ${dark?.color})`,
      ]),
    ]);
}

addEventListener('message', ({ data: { key, code, language } }: MessageEvent<HighlightRequest>) => {
  void spansOf(code, language.toLowerCase())
    .catch((): Span[] => [[code, null]])
    .then((spans) => postMessage({ key, spans } satisfies HighlightAnswer));
});
