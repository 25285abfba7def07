import type { Message } from '#shared/chat';
import type { Prompt, Turn } from '#shared/transcript/model';
import { isSameItem, type Item, itemsOf, type Splitters } from './items';
import { canFold, shownByDefault, summarizeWork, type WorkSummary } from './turn-work';

/** A stretch of one reply. The last stretch carries the turn, for its footer; the others need not change with it. */
export interface ReplyRow {
  type: 'reply';
  key: string;
  turnId: string;
  items: Item[];
  first: boolean;
  hasFold: boolean;
  /** The line of the fold, in the first stretch. */
  summary: WorkSummary | null;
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
const SLOTS_A_ROW = 8;

interface Layout {
  turn: Turn;
  from: number | undefined;
  hasStrip: boolean;
  wasLive: boolean;
  splitters: Splitters;
  items: Item[];
  rows: Row[];
  /** The rows with nothing folded, as they were when last asked for. */
  unfolded?: { turn: Turn; hasStrip: boolean; rows: Row[] };
}

/**
 * Lays turns out as rows. A row whose content has not changed is the same object as before, and is not redrawn. An
 * item is in the same row whether its turn is folded or not, so folding remounts nothing that stays.
 */
export class RowBuilder {
  readonly #layouts = new Map<string, Layout>();

  /** With `asLines`, each step is a line and work folds. Without, tool calls are cards or chips. */
  constructor(private readonly asLines: boolean) {}

  /**
   * `from` is the first part of the turn's work to show, where the reader has had a say in that. With `hasStrip`, a
   * turn with no words still has a reply, to hold the strip of its changes.
   */
  rowsOf(turn: Turn, from?: number, hasStrip = false): Row[] {
    const known = this.#layouts.get(turn.id);
    if (known?.turn === turn && known.from === from && known.hasStrip === hasStrip) return known.rows;
    const wasLive = known?.wasLive === true || turn.outcome.type === 'running';
    const splitters: Splitters = known?.splitters ?? new Map();
    const items =
      known?.turn === turn ? known.items : itemsOf(turn, { asLines: this.asLines, splitters, wasLive }, known);
    const rows = reuseRows(known?.rows, this.#layOut(turn, items, from, hasStrip));
    this.#layouts.set(turn.id, { ...known, turn, from, hasStrip, wasLive, splitters, items, rows });
    return rows;
  }

  /** The rows that a turn has with all its work shown. */
  unfolded(turn: Turn): Row[] {
    const known = this.#layouts.get(turn.id);
    if (known?.turn !== turn) return this.rowsOf(turn, 0);
    const { items, hasStrip, unfolded } = known;
    if (unfolded?.turn === turn && unfolded.hasStrip === hasStrip) return unfolded.rows;
    known.unfolded = { turn, hasStrip, rows: reuseRows(unfolded?.rows, this.#layOut(turn, items, 0, hasStrip)) };
    return known.unfolded.rows;
  }

  #layOut(turn: Turn, items: Item[], chosen: number | undefined, hasStrip: boolean): Row[] {
    const { id: turnId, prompt } = turn;
    const rows: Row[] = prompt ? [{ type: 'prompt', key: `${turnId}:prompt`, turnId, prompt, pending: false }] : [];
    if (items.length === 0 && turn.outcome.type === 'done' && !turn.note && !hasStrip) return rows;
    const hasFold = this.asLines && canFold(turn);
    const from = hasFold ? (chosen ?? shownByDefault(turn)) : 0;
    const shown = Map.groupBy(
      items.filter((item) => !item.isWork || item.at >= from || isWaiting(item)),
      ({ slot }) => Math.floor(slot / SLOTS_A_ROW),
    );
    const numbers = [...new Set([0, ...shown.keys()])];
    for (const number of numbers) {
      rows.push({
        type: 'reply',
        key: `${turnId}:reply:${number}`,
        turnId,
        items: shown.get(number) ?? [],
        first: number === 0,
        hasFold,
        summary: hasFold && number === 0 ? summarizeWork(turn, from) : null,
        ending: number === numbers.at(-1) ? turn : null,
      });
    }
    return rows;
  }
}

export function pendingRow({ id, ...prompt }: Message): Row {
  return { type: 'prompt', key: `${id}:prompt`, turnId: id, prompt, pending: true };
}

function isWaiting(item: Item): boolean {
  return item.type === 'line' && item.calls.some(({ status }) => status === 'waiting');
}

function reuseRows(before: Row[] = [], rows: Row[]): Row[] {
  const old = new Map(before.map((row) => [row.key, row]));
  return rows.map((row) => reuse(old.get(row.key), row));
}

function reuse(old: Row | undefined, row: Row): Row {
  if (old?.type === 'prompt' && row.type === 'prompt') return old.prompt === row.prompt ? old : row;
  if (old?.type !== 'reply' || row.type !== 'reply' || old.ending !== row.ending) return row;
  const same =
    old.hasFold === row.hasFold &&
    (old.summary === row.summary || JSON.stringify(old.summary) === JSON.stringify(row.summary)) &&
    old.items.length === row.items.length &&
    old.items.every((item, index) => isSameItem(item, row.items[index]));
  return same ? old : row;
}

/** A first guess in pixels, until the row has been measured. */
export function estimateHeight(row: Row | undefined): number {
  if (row?.type !== 'reply') return 56;
  const lines = (chars: number): number => 26 + Math.floor(chars / 70) * 23;
  const height = (item: Item): number => {
    if (item.type === 'block') return lines(item.block.source.length);
    if (item.type === 'line') return 26;
    return item.type === 'part' && item.part.type === 'text' ? lines(item.part.text.length) : 38;
  };
  return row.items.reduce((sum, item) => sum + height(item), (row.ending ? 62 : 0) + (row.summary ? 28 : 0));
}
