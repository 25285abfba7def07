import { isAtEnd, keepsFollowing, placeOf } from './following';

/** A key or a swipe scrolls for about this long. */
const TOUCH_MS = 500;

/** Keeps a scrolling element at its end for as long as the reader leaves it there. */
export class Follower {
  #following = true;
  #expectedTop = 0;
  #sizes = '';
  #isDragged = false;
  #touchedAt = -Infinity;
  #view: HTMLElement | null = null;

  /** `onAway` is told whether there is something to jump to. */
  constructor(private readonly onAway: (away: boolean) => void) {}

  get isFollowing(): boolean {
    return this.#following;
  }

  watch(view: HTMLElement): () => void {
    this.#view = view;
    const stop = new AbortController();
    const options = { passive: true, signal: stop.signal };
    view.addEventListener('scroll', () => this.#noticeReader(), options);
    // A wheel's scroll is animated, and following would cancel it before its first step.
    view.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && view.scrollTop > 0 && this.hold(), options);
    for (const type of ['keydown', 'touchmove'])
      view.addEventListener(type, () => (this.#touchedAt = performance.now()), options);
    view.addEventListener('pointerdown', () => (this.#isDragged = true), options);
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (this.#isDragged = false), options);
    const sizes = new ResizeObserver(() => this.keepUp());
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
      if (this.#view && this.#following) this.#view.scrollTop = this.#view.scrollHeight;
    });
  }

  hold(): void {
    this.#following = false;
  }

  jumpToEnd(): void {
    this.#noticeReader();
    this.#following = true;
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
