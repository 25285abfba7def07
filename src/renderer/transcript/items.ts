import type { Part, ToolCall, Turn } from '#shared/transcript/model';
import { type Block, createSplitter } from '../markdown/blocks';
import { partKey } from './part-key';
import { canFold, lineSharingOf, workOf } from './turn-work';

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

/** A turn as it was when its items were last made. */
interface Earlier {
  turn: Turn;
  items: Item[];
}

/** The items of the parts before the first that has changed since `earlier` are kept as they are. */
export function itemsOf(turn: Turn, { asLines, splitters, wasLive }: Options, earlier?: Earlier): Item[] {
  const { id, parts, outcome } = turn;
  const isWork = asLines && canFold(turn) ? workOf(turn) : () => false;
  const sharesLine = lineSharingOf(parts);
  const items = earlier?.items.slice(0, countKept(turn, earlier)) ?? [];
  const firstRemade = items.length > 0 ? earlier?.items[items.length] : undefined;
  const from = firstRemade?.at ?? 0;
  let slot = firstRemade?.slot ?? 0;
  let run: ToolCall[] = [];
  parts.slice(from).forEach((part, offset) => {
    const at = from + offset;
    const key = partKey(id, part, at);
    const add = (suffix: string, content: Content): void => {
      items.push({ ...content, key: key + suffix, at, slot, isWork: isWork(part, at) });
    };
    if (part.type === 'tool') {
      if (asLines ? sharesLine(at) : parts[at - 1]?.type === 'tool') run.push(part);
      else add(':run', { type: asLines ? 'line' : 'group', calls: (run = [part]) });
      if (!asLines) add('', { type: 'part', part });
      slot++;
    } else if (part.type !== 'text' || (!wasLive && part.text.length < SPLIT_FROM_CHARS)) {
      add('', { type: 'part', part });
      slot++;
    } else {
      const isStreaming = outcome.type === 'running' && at === parts.length - 1;
      blocksOf(part.text, at, splitters).forEach((block, place, { length }) => {
        const open = isStreaming && place === length - 1;
        const old = earlier?.items[items.length];
        const isSame = old?.type === 'block' && old.block === block && old.open === open;
        if (isSame && old.slot === slot && old.isWork === isWork(part, at)) items.push(old);
        else add(`:${place}`, { type: 'block', block, open });
        slot++;
      });
    }
  });
  return items;
}

/**
 * A change reaches back to the last line or run of steps before it: a new step may join that, and makes the words
 * since then a remark.
 */
function countKept(turn: Turn, { turn: before, items }: Earlier): number {
  if (turn.outcome.type !== 'running' || before.outcome.type !== 'running' || canFold(turn) !== canFold(before))
    return 0;
  let same = 0;
  while (same < turn.parts.length && turn.parts[same] === before.parts[same]) same++;
  return Math.max(
    0,
    items.findLastIndex((item) => 'calls' in item && item.at < same),
  );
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
  if (a === b) return true;
  if (a.key !== b?.key || a.isWork !== b.isWork) return false;
  if (a.type === 'block') return b.type === 'block' && a.block === b.block && a.open === b.open;
  if (a.type === 'part') return b.type === 'part' && a.part === b.part;
  return 'calls' in b && a.calls.length === b.calls.length && a.calls.every((call, index) => call === b.calls[index]);
}
