import { z } from 'zod';
import { parseJson } from '../json-text';

/** The most that is read of one message or one tool result. */
export const TEXT_LIMIT_BYTES = 2 * 1024 * 1024;

/** A message with images may be larger. Beyond this it is read without them. */
export const IMAGES_LIMIT_BYTES = 16 * 1024 * 1024;

const STRUCTURED_PREFIX = '\0json:';

const contentPart = z.union([
  z.string().transform((text) => ({ text })),
  z.object({ text: z.string() }),
  z.object({ image_url: z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]) }),
  z.unknown().transform(() => ({ text: '[Attachment]' })),
]);

export interface Content {
  text: string;
  images: string[];
}

export function decodeContent(stored: string): Content {
  if (!stored.startsWith(STRUCTURED_PREFIX)) return { text: stored, images: [] };
  const json = stored.slice(STRUCTURED_PREFIX.length);
  const parts = z.array(contentPart).safeParse(parseJson(json)).data;
  if (!parts) return { text: json, images: [] };

  const texts: string[] = [];
  const images: string[] = [];
  for (const part of parts) {
    if ('text' in part) texts.push(part.text);
    else (part.image_url.startsWith('data:image/') ? images : texts).push(part.image_url);
  }
  return { text: texts.join('\n'), images };
}

export function markCut(text: string, bytes: number): string {
  const megabytes = (size: number): string => `${Number((size / 1024 / 1024).toFixed(1))} MB`;
  // The limit may fall inside a character.
  const whole = text.replace(/\uFFFD$/, '');
  return `${whole}\n\n[Cut: this is ${megabytes(bytes)} in all. Petasos shows up to ${megabytes(TEXT_LIMIT_BYTES)} of text.]`;
}

/** Scripts that put no space between words, and their punctuation. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\uff00-\uffef]`;
const ENDS_JOINED = new RegExp(String.raw`(?:[\s([{/_-]|${UNSPACED})$`, 'u');
const STARTS_JOINED = new RegExp(String.raw`^(?:[\s.,;:!?)\]}/_'\u2019]|${UNSPACED})`, 'u');

/**
 * Hermes trims both halves of a reply that broke off, so the space between them has to be guessed. A stream breaks
 * between tokens, and most tokens begin a word.
 */
export function joinBrokenReply(start: string, rest: string): string {
  const beginsLine = /^(?:#{1,6} |[-*>] |\d+\. |```)/.test(rest) || /(?:^|\n)```$/.test(start.slice(-4));
  if (beginsLine && !start.endsWith('\n')) return `${start}\n${rest}`;
  return ENDS_JOINED.test(start.slice(-2)) || STARTS_JOINED.test(rest) ? start + rest : `${start} ${rest}`;
}

export interface Summarized {
  /** The real message that shares the row and stands before the summary, or behind it. */
  before: string;
  summary: string;
  after: string;
}

/** Takes a compaction summary out of the instructions to the model that Hermes wraps it in. */
export function splitSummary(text: string): Summarized {
  const prior = /^\[PRIOR CONTEXT[^\]]*\]\n?(.*?)\s*\[END OF PRIOR CONTEXT[^\]]*\]\s*/s.exec(text);
  const body = text
    .slice(prior?.[0].length)
    .replace(/^\[CONTEXT (?:SUMMARY\]:|COMPACTION[^\]]*\](?: Earlier turns [^\n]*\n)?)/, '');
  const end = /--- END OF CONTEXT SUMMARY[^\n]*---\s*/.exec(body);
  return {
    before: prior?.[1] ?? '',
    summary: body.slice(0, end?.index).trim(),
    after: end ? body.slice(end.index + end[0].length) : '',
  };
}
