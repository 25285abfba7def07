import type { Part, ToolCall, Turn } from '#shared/transcript/model';
import { type Block, createSplitter } from '../markdown/blocks';
import { partKey } from './part-key';
import { canFold, markShared, markWork } from './turn-work';

type Content =
  | { type: 'part'; part: Part }
  | { type: 'block'; block: Block; open: boolean }
  /** The pill that heads a run of cards. */
  | { type: 'group'; calls: ToolCall[] }
  /** One step, or the reads and searches that share a line. */
  | { type: 'line'; calls: ToolCall[] };

/** One thing in a reply's card. */
export type Item = Content & {
  /** Unique within the chat. */
  key: string;
  /** The index of its part in the turn. */
  at: number;
  /** Decides its row. It is the same however the steps before it share lines, so that it never moves to another. */
  slot: number;
  /** Whether it is inside the turn's fold. */
  isWork: boolean;
};

/** By the index of a text part. Each remembers its blocks, so that a chunk costs only the last block of the last part. */
export type Splitters = Map<
  number,
  { split: (text: string) => readonly Block[]; text: string; blocks: readonly Block[] }
>;

/** Shorter stored text is split into blocks only when it is drawn, which keeps opening a chat cheap. */
const SPLIT_FROM_CHARS = 4000;

interface Options {
  asLines: boolean;
  splitters: Splitters;
  /** Whether the turn was seen streaming. It then keeps its blocks, so that nothing jumps or loses its selection. */
  wasLive: boolean;
}

export function itemsOf(turn: Turn, { asLines, splitters, wasLive }: Options): Item[] {
  const { id, parts, outcome } = turn;
  const work = asLines && canFold(turn) ? markWork(turn) : [];
  const shared = markShared(parts);
  const items: Item[] = [];
  let run: ToolCall[] = [];
  let slot = 0;
  parts.forEach((part, at) => {
    const key = partKey(id, part, at);
    const add = (suffix: string, content: Content): void => {
      items.push({ ...content, key: key + suffix, at, slot, isWork: work[at] ?? false });
    };
    if (part.type === 'tool') {
      if (asLines ? shared[at] : parts[at - 1]?.type === 'tool') run.push(part);
      else add(':run', { type: asLines ? 'line' : 'group', calls: (run = [part]) });
      if (!asLines) add('', { type: 'part', part });
      slot++;
    } else if (part.type !== 'text' || (!wasLive && part.text.length < SPLIT_FROM_CHARS)) {
      add('', { type: 'part', part });
      slot++;
    } else {
      const isStreaming = outcome.type === 'running' && at === parts.length - 1;
      blocksOf(part.text, at, splitters).forEach((block, place, { length }) => {
        add(`:${place}`, { type: 'block', block, open: isStreaming && place === length - 1 });
        slot++;
      });
    }
  });
  return items;
}

function blocksOf(text: string, at: number, splitters: Splitters): readonly Block[] {
  const known = splitters.get(at);
  if (known?.text === text) return known.blocks;
  const split = known?.split ?? createSplitter();
  const blocks = split(text);
  splitters.set(at, { split, text, blocks });
  return blocks;
}

export function isSameItem(a: Item, b: Item | undefined): boolean {
  if (a.key !== b?.key || a.isWork !== b.isWork) return false;
  if (a.type === 'block') return b.type === 'block' && a.block === b.block && a.open === b.open;
  if (a.type === 'part') return b.type === 'part' && a.part === b.part;
  return 'calls' in b && a.calls.length === b.calls.length && a.calls.every((call, index) => call === b.calls[index]);
}
