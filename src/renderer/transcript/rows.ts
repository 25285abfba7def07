import type { Message } from '#shared/chat';
import type { Part, Prompt, ToolCall, Turn } from '#shared/transcript/model';
import { type Block, createSplitter } from '../markdown/blocks';
import { partKey } from './part-key';

/** One thing in a reply's card. Its key is unique within the chat. */
export type Item = { key: string } & (
  | { type: 'part'; part: Part }
  | { type: 'block'; block: Block; open: boolean }
  /** Heads a run of tool calls. */
  | { type: 'group'; calls: ToolCall[] }
);

/** A stretch of one reply. The last stretch carries the turn, for its footer; the others need not change with it. */
export interface ReplyRow {
  type: 'reply';
  key: string;
  turnId: string;
  items: Item[];
  first: boolean;
  ending: Turn | null;
}

export interface PromptRow {
  type: 'prompt';
  key: string;
  turnId: string;
  prompt: Prompt;
  pending: boolean;
}

export type Row = PromptRow | ReplyRow;

/** A long reply is spread over several rows, so that only what is in view is mounted. */
const ITEMS_A_ROW = 8;

/** Shorter stored text is split into blocks only when it is drawn, which keeps opening a chat cheap. */
const SPLIT_FROM_CHARS = 4000;

interface Watched {
  splitters: Map<number, (text: string) => readonly Block[]>;
  rows: Row[];
}

/** Lays turns out as rows. A row whose content has not changed is the same object as before, and is not redrawn. */
export class RowBuilder {
  readonly #byTurn = new WeakMap<Turn, Row[]>();
  /** The turn that streamed last. It keeps its layout when it settles, so nothing jumps or loses its selection. */
  #watched: (Watched & { id: string }) | null = null;

  rowsOf(turn: Turn): Row[] {
    const known = this.#byTurn.get(turn);
    if (known) return known;
    if (turn.outcome.type === 'running' && this.#watched?.id !== turn.id) {
      this.#watched = { id: turn.id, splitters: new Map(), rows: [] };
    }
    const watched = this.#watched?.id === turn.id ? this.#watched : null;
    const rows = layOut(turn, watched).map((row, index) => reuse(watched?.rows[index], row));
    if (watched) watched.rows = rows;
    this.#byTurn.set(turn, rows);
    return rows;
  }
}

export function pendingRow({ id, ...prompt }: Message): Row {
  return { type: 'prompt', key: `${id}:prompt`, turnId: id, prompt, pending: true };
}

function layOut(turn: Turn, watched: Watched | null): Row[] {
  const { id: turnId, prompt } = turn;
  const rows: Row[] = prompt ? [{ type: 'prompt', key: `${turnId}:prompt`, turnId, prompt, pending: false }] : [];
  const items = itemsOf(turn, watched);
  if (items.length === 0 && turn.outcome.type === 'done' && !turn.note) return rows;
  const count = Math.max(1, Math.ceil(items.length / ITEMS_A_ROW));
  for (let index = 0; index < count; index++) {
    rows.push({
      type: 'reply',
      key: `${turnId}:reply:${index}`,
      turnId,
      items: items.slice(index * ITEMS_A_ROW, (index + 1) * ITEMS_A_ROW),
      first: index === 0,
      ending: index === count - 1 ? turn : null,
    });
  }
  return rows;
}

function itemsOf({ id, parts, outcome }: Turn, watched: Watched | null): Item[] {
  const items: Item[] = [];
  let group: ToolCall[] | null = null;
  parts.forEach((part, index) => {
    const key = partKey(id, part, index);
    const live = outcome.type === 'running' && index === parts.length - 1;
    if (part.type !== 'tool') group = null;
    else if (group) group.push(part);
    else items.push({ type: 'group', key: `${key}:group`, calls: (group = [part]) });

    if (part.type !== 'text' || (!watched && part.text.length < SPLIT_FROM_CHARS)) {
      items.push({ type: 'part', key, part });
      return;
    }
    const split = watched?.splitters.get(index) ?? createSplitter();
    watched?.splitters.set(index, split);
    split(part.text).forEach((block, place, { length }) => {
      items.push({ type: 'block', key: `${key}:${place}`, block, open: live && place === length - 1 });
    });
  });
  return items;
}

function reuse(old: Row | undefined, row: Row): Row {
  if (old?.type === 'prompt' && row.type === 'prompt') return old.prompt === row.prompt ? old : row;
  if (old?.type !== 'reply' || row.type !== 'reply' || old.ending !== row.ending) return row;
  const same =
    old.items.length === row.items.length && old.items.every((item, index) => sameItem(item, row.items[index]));
  return same ? old : row;
}

function sameItem(a: Item, b: Item | undefined): boolean {
  if (a.type === 'block') return b?.type === 'block' && a.block === b.block && a.open === b.open;
  if (a.type === 'part') return b?.type === 'part' && a.part === b.part;
  return (
    b?.type === 'group' && a.calls.length === b.calls.length && a.calls.every((call, index) => call === b.calls[index])
  );
}

/** A first guess in pixels, until the row has been measured. */
export function estimateHeight(row: Row | undefined): number {
  if (row?.type !== 'reply') return 56;
  const lines = (chars: number): number => 26 + Math.floor(chars / 70) * 23;
  const height = (item: Item): number => {
    if (item.type === 'block') return lines(item.block.source.length);
    return item.type === 'part' && item.part.type === 'text' ? lines(item.part.text.length) : 38;
  };
  return row.items.reduce((sum, item) => sum + height(item), row.ending ? 62 : 0);
}
