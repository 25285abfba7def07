/** About two frames of a 60 Hz screen: text that arrives this often looks continuous, at half the cost of drawing. */
const FRAME_MS = 33;

/** Runs `draw` soon after a request, and at most once a frame. */
export class Frames {
  #timer: NodeJS.Timeout | null = null;
  #drawnAt = -Infinity;
  #stopped = false;

  constructor(private readonly draw: () => void) {}

  request(): void {
    if (this.#timer || this.#stopped) return;
    this.#timer = setTimeout(
      () => {
        this.#timer = null;
        this.#drawnAt = performance.now();
        this.draw();
      },
      Math.max(0, this.#drawnAt + FRAME_MS - performance.now()),
    );
  }

  stop(): void {
    this.#stopped = true;
    if (this.#timer) clearTimeout(this.#timer);
  }
}
