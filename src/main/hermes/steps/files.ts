import { z } from 'zod';
import { counted } from '#shared/counted';
import type { FileMatches, StepBlock } from '#shared/transcript/step-view';
import { asText } from '../json-text';
import { type Facts, noteBlock, textBlock } from './facts';
import { resultBlocks } from './fields';

const NUMBERED = /^ *(\d+)\|/;

export function readView({ args, title, text, result }: Facts): StepBlock[] {
  if (text === undefined) return [];
  const all = text.split('\n');
  const end = all.findIndex((line) => !NUMBERED.test(line));
  const numbered = end < 0 ? all : all.slice(0, end);
  if (numbered.length === 0) {
    // Hermes answers a second read of an unchanged file with a message only.
    const message = asText(result.message) || asText(result.hint);
    return message || text === '' ? noteBlock(message || 'The file is empty.') : textBlock(text);
  }
  const firstLine = Number.parseInt(text, 10);
  const lines = numbered.map((line) => line.replace(NUMBERED, ''));
  // Hermes numbers the nothing that follows the last newline.
  if (lines.at(-1) === '') lines.pop();
  if (lines.length === 0)
    return noteBlock(firstLine === 1 ? 'The file is empty.' : 'The file ends before these lines.');
  const lastLine = firstLine + lines.length - 1;
  const total = Math.max(Number(result.total_lines ?? 0), lastLine);
  return [
    { type: 'code', text: `${lines.join('\n')}\n`, path: asText(args.path) || title, firstLine },
    ...noteBlock(
      result.total_lines !== undefined && lines.length < total && `Lines ${firstLine}–${lastLine} of ${total}`,
    ),
    ...noteBlock(all.slice(numbered.length).join('\n').trim()),
  ];
}

const searchResult = z.object({
  total_count: z.number(),
  matches: z.array(z.object({ path: z.string(), line: z.number(), content: z.string() })).default([]),
  /** From five matches on: a path on a line of its own, and under it `  12: text` for each match. */
  matches_text: z.string().default(''),
  files: z.array(z.string()).default([]),
  counts: z.record(z.string(), z.number()).default({}),
  truncated: z.boolean().optional(),
  warning: z.string().default(''),
});

type Match = z.infer<typeof searchResult>['matches'][number];

export function searchView(facts: Facts): StepBlock[] {
  const found = searchResult.safeParse(facts.result).data ?? fromWording(facts.text ?? '');
  if (!found) return resultBlocks(facts);
  const matches = [...found.matches, ...fromGroupedText(found.matches_text)];
  const files: FileMatches[] = [
    ...[...Map.groupBy(matches, ({ path }) => path)].map(([path, inFile]) => ({
      path,
      lines: inFile.map(({ line, content }) => ({ number: line, text: content })),
    })),
    ...found.files.map((path) => ({ path, lines: [] })),
    ...Object.entries(found.counts).map(([path, count]) => ({ path, lines: [], count })),
  ].map((file) => ({ ...file, path: file.path.replace(/^\.\//, '') }));
  if (files.length === 0) return [...noteBlock('Nothing was found.'), ...noteBlock(found.warning)];
  const shown = counted(matches.length + found.files.length, 'result');
  return [
    { type: 'matches', files },
    ...noteBlock(found.truncated === true && `There are more than these ${shown}.`),
    ...noteBlock(found.warning),
  ];
}

function fromGroupedText(text: string): Match[] {
  let path = '';
  return text.split('\n').flatMap((row) => {
    const [, line, content = ''] = /^ {2}(\d+): ?(.*)/s.exec(row) ?? [];
    if (line === undefined) path = row;
    return line === undefined ? [] : { path, line: Number(line), content };
  });
}

/** The list that Hermes makes of a search for the wire. */
function fromWording(text: string): z.infer<typeof searchResult> | undefined {
  const [, isByName, total] = /^(?:(File) s|S)earch results\nFound (\d+) /.exec(text) ?? [];
  const matches = [...text.matchAll(/^- (.*):(\d+)$(?:\n {2}(.*))?/gm)].map(([, path, line, content = '']) => ({
    path,
    line: Number(line),
    content,
  }));
  return searchResult.safeParse({
    total_count: total && Number(total),
    ...(isByName ? { files: text.match(/(?<=^- ).+/gm) ?? [] } : { matches }),
    truncated: /^Results truncated\./m.test(text),
  }).data;
}
