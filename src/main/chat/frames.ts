/** About two frames of a 60 Hz screen: text that arrives this often looks continuous, at half the cost of drawing. */
const FRAME_MS = 33;

/** Text that comes this fast scrolls by unread, so it is drawn in larger steps and leaves the page free for typing. */
const FLOOD_CHUNKS_A_SECOND = 150;
const FLOOD_FRAME_MS = 100;

/** Runs `draw` soon after a request, and at most once a frame. */
export class Frames {
  #timer: NodeJS.Timeout | null = null;
  #drawnAt = -Infinity;
  #requests = 0;
  #frameMs = FRAME_MS;
  #stopped = false;

  constructor(private readonly draw: () => void) {}

  request(): void {
    this.#requests++;
    if (this.#timer || this.#stopped) return;
    this.#timer = setTimeout(() => this.#drawNow(), Math.max(0, this.#drawnAt + this.#frameMs - performance.now()));
  }

  stop(): void {
    this.#stopped = true;
    if (this.#timer) clearTimeout(this.#timer);
  }

  #drawNow(): void {
    const now = performance.now();
    const perSecond = (this.#requests * 1000) / (now - this.#drawnAt);
    this.#frameMs = perSecond > FLOOD_CHUNKS_A_SECOND ? FLOOD_FRAME_MS : FRAME_MS;
    this.#timer = null;
    this.#requests = 0;
    this.#drawnAt = now;
    this.draw();
  }
}
