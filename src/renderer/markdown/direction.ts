export type Direction = 'ltr' | 'rtl';

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}\p{sc=Mandaic}]/u;

/** Code, addresses and paths are in Latin letters whatever the language around them. */
const NOT_LANGUAGE = /```[^]*?(?:```|$)|`[^`\n]*`|(?<![!-~])[!-~]*[/\\@][!-~]*/g;

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}[\p{L}\p{M}\u200c'_.-]*/gu;

/** Below half, because right-to-left text borrows Latin names far more often than the reverse. */
const RIGHT_TO_LEFT_SHARE = 0.4;

/** Enough to tell, and it keeps the cost constant while a long text grows. */
const SAMPLE_CHARS = 2000;

/** The direction of the script that most of the words are in. Text with no letters has none, and follows its parent. */
export function directionOf(text: string): Direction | undefined {
  const sample = text.slice(0, SAMPLE_CHARS);
  if (!RIGHT_TO_LEFT.test(sample)) return /\p{L}/u.test(sample) ? 'ltr' : undefined;
  const words = sample.replace(NOT_LANGUAGE, ' ').match(WORD) ?? [];
  if (words.length === 0) return undefined;
  const share = words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
  return share >= RIGHT_TO_LEFT_SHARE ? 'rtl' : 'ltr';
}
