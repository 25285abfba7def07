import { z } from 'zod';
import type { StepBlock, WebPage } from '#shared/transcript/step-view';
import { asObject, asText } from '../json-text';
import { type Facts, noteBlock, textBlock } from './facts';
import { fieldsBlock, resultBlocks } from './fields';

const words = z.string().catch('');

const webPages = z.array(
  z
    .object({ url: words, title: words, description: words, content: words, error: words })
    .transform(({ url, title, description, content, error }): WebPage => {
      return { url, title, text: content || description, ...(error && { error }) };
    }),
);

export function webView(facts: Facts): StepBlock[] {
  const { result, text = '' } = facts;
  const pages = webPages.safeParse(asObject(result.data)?.web ?? result.results).data ?? fromWording(text);
  if (!pages) return resultBlocks(facts);
  return pages.length > 0 ? [{ type: 'pages', pages }] : noteBlock('Nothing was found.');
}

/** The list that Hermes makes of a web search for the wire. */
function fromWording(text: string): WebPage[] | undefined {
  if (!/^Web results: \d+(?:\n|$)/.test(text)) return undefined;
  return [...text.matchAll(/^• (.*) — (\S+)$(?:\n {2}(.*))?/gm)].map(([, title = '', url = '', summary = '']) => ({
    url,
    title,
    text: summary,
  }));
}

function pictureBlock(source: string): StepBlock[] {
  return source === '' ? [] : [{ type: 'picture', source: source.replace(/^file:\/\//, '') }];
}

/** A model that sees pictures itself gets no analysis, and Hermes stores only such a line about it. */
const SEEN_NATIVELY = /^Image (?:attached natively|loaded into your context)/;

/** For a picture that was looked at, taken of a page, or made. */
export function pictureView({ args, result, text = '' }: Facts): StepBlock[] {
  const screenshot = asText(result.screenshot_path) || (/Screenshot path: (.+)/.exec(text)?.[1] ?? '');
  const hasNoAnswer = Object.keys(result).length > 0 || SEEN_NATIVELY.test(text) || /^✅ \w+ completed$/.test(text);
  return [
    ...pictureBlock(screenshot || asText(result.image) || asText(args.image_url)),
    ...textBlock(asText(args.question), 'Question'),
    ...textBlock(asText(args.prompt), 'Prompt'),
    ...textBlock(hasNoAnswer ? asText(result.analysis) : text, 'Answer'),
  ];
}

export function browserView({ args: { url: asked, ...args }, result, text }: Facts): StepBlock[] {
  const { url: reached, title, snapshot, element_count: _count, ...rest } = result;
  const url = asText(reached) || asText(asked);
  return [
    ...fieldsBlock(args, 'Input'),
    ...(url === '' ? [] : [{ type: 'pages' as const, pages: [{ url, title: asText(title), text: '' }] }]),
    ...(typeof snapshot === 'string' ? [{ type: 'output' as const, text: snapshot }] : []),
    ...resultBlocks({ result: rest, text: Object.keys(result).length === 0 ? text : undefined }),
  ];
}
