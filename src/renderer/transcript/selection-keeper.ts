import { type DomPlace, offsetIn, placesIn } from './text-places';

/** The keys of the rows in which a selection starts and ends. Null is an end that has left the transcript. */
export type SelectedRows = [anchor: string, focus: string | null];

/** One end of a selection, and the same place in terms that outlast its node. */
interface End {
  place: DomPlace;
  inItem: { key: string; offset: number } | null;
}

/**
 * Keeps a selection in the transcript as the reader made it. The browser moves an end whose node is changed or
 * replaced, as happens when a paragraph grows or code is coloured, so such an end is put back.
 */
export class SelectionKeeper {
  #view: HTMLElement | null = null;
  #ends: [anchor: End, focus: End] | null = null;
  #rows: SelectedRows | null = null;
  #changes: MutationObserver | null = null;

  /** `onRows` is told which rows must stay mounted. */
  constructor(private readonly onRows: (rows: SelectedRows | null) => void) {}

  watch(view: HTMLElement): () => void {
    this.#view = view;
    this.#changes = new MutationObserver((changes) => this.#restore(changes));
    const stop = new AbortController();
    const options = { signal: stop.signal };
    document.addEventListener('selectionchange', () => this.note(), options);
    view.addEventListener(
      'pointerdown',
      () => addEventListener('mouseup', () => this.#endInside(), { ...options, once: true }),
      options,
    );
    return () => {
      stop.abort();
      this.#changes?.disconnect();
    };
  }

  /** Call it before the transcript changes, too: `selectionchange` comes late. */
  note(): void {
    const view = this.#view;
    const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
    const isInside = view && anchorNode && focusNode && view.contains(anchorNode);
    const ends = isInside ? ([endAt([anchorNode, anchorOffset]), endAt([focusNode, focusOffset])] as const) : null;
    if (!ends) this.#changes?.disconnect();
    else if (view && !this.#ends) this.#changes?.observe(view, { subtree: true, childList: true, characterData: true });
    this.#ends = ends && [...ends];

    const [anchor = null, focus = null] = ends?.map(({ place }) => this.#rowAt(place)) ?? [];
    if (anchor === (this.#rows?.[0] ?? null) && focus === (this.#rows?.[1] ?? null)) return;
    this.#rows = anchor === null ? null : [anchor, focus];
    this.onRows(this.#rows);
  }

  /** Selects every row that is mounted. */
  selectAll(): void {
    const rows = this.#mounted();
    const [first, last] = [rows[0], rows.at(-1)];
    if (first && last) getSelection()?.setBaseAndExtent(first, 0, last, last.childNodes.length);
    this.note();
  }

  #mounted(): HTMLElement[] {
    return [...(this.#view?.querySelectorAll<HTMLElement>('[data-row]') ?? [])];
  }

  #rowAt([node, offset]: DomPlace): string | null {
    if (!this.#view?.contains(node)) return null;
    const inside = elementOf(node)?.closest<HTMLElement>('[data-row]');
    if (inside) return inside.dataset.row ?? null;
    const place = new Range();
    place.setStart(node, offset);
    const rows = this.#mounted();
    return (rows.find((row) => place.comparePoint(row, 0) >= 0) ?? rows.at(-1))?.dataset.row ?? null;
  }

  /** A drag that ends above or below the transcript has passed over what is in view, and no more. */
  #endInside(): void {
    const selection = getSelection();
    const view = this.#view;
    if (!view || !selection?.focusNode || view.contains(selection.focusNode)) return;
    if (!view.contains(selection.anchorNode)) return;
    const { top, bottom } = view.getBoundingClientRect();
    const seen = [...view.querySelectorAll('[data-item]')].filter((item) => {
      const box = item.getBoundingClientRect();
      return box.bottom > top && box.top < bottom;
    });
    const isUp = selection.direction === 'backward';
    const edge = seen.at(isUp ? 0 : -1);
    if (edge) selection.extend(edge, isUp ? 0 : edge.childNodes.length);
  }

  #restore(changes: MutationRecord[]): void {
    const isMoved = ({ place: [node] }: End): boolean =>
      !node.isConnected || changes.some(({ type, target }) => type === 'characterData' && target === node);
    const selection = getSelection();
    if (!this.#ends?.some(isMoved) || !selection?.anchorNode || !selection.focusNode) return;
    const [anchor, focus] = this.#ends.map((end) => (isMoved(end) ? this.#find(end) : null));
    selection.setBaseAndExtent(
      ...(anchor ?? [selection.anchorNode, selection.anchorOffset]),
      ...(focus ?? [selection.focusNode, selection.focusOffset]),
    );
    this.note();
  }

  #find({ inItem }: End): DomPlace | null {
    const item = inItem && this.#view?.querySelector(`[data-item="${CSS.escape(inItem.key)}"]`);
    return item ? placesIn(item)(inItem.offset) : null;
  }
}

function elementOf(node: Node): Element | null {
  return node instanceof Element ? node : node.parentElement;
}

function endAt(place: DomPlace): End {
  const item = elementOf(place[0])?.closest<HTMLElement>('[data-item]');
  return { place, inItem: item ? { key: item.dataset.item ?? '', offset: offsetIn(item, place) } : null };
}
