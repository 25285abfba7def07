import { isAtEnd, keepsFollowing, placeOf } from './following';

/** A key or a swipe scrolls for about this long. */
const TOUCH_MS = 500;

/** Keeps a scrolling element at its end for as long as the reader leaves it there. */
export class Follower {
  #following: boolean;
  #expectedTop = 0;
  #sizes = '';
  #edge: number | null = null;
  #isDragged = false;
  #hasClosed = false;
  #touchedAt = -Infinity;
  #view: HTMLElement | null = null;

  /** `onAway` is told whether there is something to jump to. */
  constructor(
    private readonly onAway: (away: boolean) => void,
    isFollowing = true,
  ) {
    this.#following = isFollowing;
  }

  get isFollowing(): boolean {
    return this.#following;
  }

  watch(view: HTMLElement): () => void {
    this.#view = view;
    this.#expectedTop = view.scrollTop;
    const stop = new AbortController();
    const options = { passive: true, signal: stop.signal };
    view.addEventListener('scroll', () => this.#noticeReader(), options);
    // A wheel's scroll is animated, and following would cancel it before its first step.
    view.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && view.scrollTop > 0 && this.hold(), options);
    for (const type of ['keydown', 'touchmove'])
      view.addEventListener(type, () => (this.#touchedAt = performance.now()), options);
    // A context menu swallows the release of its button.
    view.addEventListener(
      'pointerdown',
      ({ button, ctrlKey }) => (this.#isDragged = button === 0 && !ctrlKey),
      options,
    );
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => this.#release(), options);
    const sizes = new ResizeObserver(() => {
      this.#keepStill(view);
      // Only now has the list taken the height that it has without what was closed.
      if (this.#hasClosed && isAtEnd(placeOf(view))) this.#following = true;
      this.#hasClosed = false;
      this.keepUp();
    });
    for (const element of [view, ...view.children]) sizes.observe(element);
    return () => {
      stop.abort();
      sizes.disconnect();
    };
  }

  /** Runs a scroll that is not the reader's, such as the list's correction for a row that has been measured. */
  ownScroll(scroll: () => void): void {
    this.#noticeReader();
    scroll();
    this.#expectedTop = this.#view?.scrollTop ?? 0;
  }

  keepUp(): void {
    this.ownScroll(() => {
      // Text must not move under a pointer that is selecting it.
      if (this.#view && this.#following && !this.#isDragged) this.#view.scrollTop = this.#view.scrollHeight;
    });
  }

  hold(): void {
    this.#following = false;
  }

  /** What the reader opens must not be pushed out of view. If closing it brings the end back, following goes on. */
  readonly onDisclosure = (isOpened: boolean): void => {
    // The inspector has things to open, too.
    if (!this.#view?.matches(':focus-within')) return;
    if (isOpened) this.hold();
    this.#hasClosed = !isOpened;
  };

  jumpToEnd(): void {
    this.#noticeReader();
    this.#following = true;
    this.keepUp();
  }

  /** Goes to a message that was just sent, unless it came from the queue while the reader drags. */
  showSent(): void {
    if (!this.#isDragged) this.jumpToEnd();
  }

  /** A notice that comes or goes above the view moves its upper edge, and must not move what is being read. */
  #keepStill(view: HTMLElement): void {
    const { top, height } = view.getBoundingClientRect();
    if (height === 0) return;
    const moved = top - (this.#edge ?? top);
    this.#edge = top;
    if (moved !== 0) this.ownScroll(() => view.scrollBy(0, moved));
  }

  #release(): void {
    if (!this.#isDragged) return;
    const selection = getSelection();
    if (selection?.isCollapsed === false && this.#view?.contains(selection.anchorNode)) this.hold();
    this.#isDragged = false;
    this.keepUp();
  }

  #noticeReader(): void {
    if (!this.#view) return;
    const place = placeOf(this.#view);
    // When the content shrinks or the view grows, the browser itself moves the top.
    const sizes = `${this.#view.scrollHeight} ${this.#view.clientHeight}`;
    const isReaders = sizes === this.#sizes || this.#isDragged || performance.now() - this.#touchedAt < TOUCH_MS;
    if (isReaders || !this.#following) this.#following = keepsFollowing(this.#following, this.#expectedTop, place);
    this.#sizes = sizes;
    this.#expectedTop = place.top;
    this.onAway(!this.#following && !isAtEnd(place));
  }
}
