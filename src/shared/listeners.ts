/** A typed event with any number of listeners. */
export class Listeners<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  /** Listens until the returned function is called or the signal is aborted. */
  add(
    listener: (value: Value) => void,
    until?: { addEventListener(type: 'abort', stop: () => void): void },
  ): () => void {
    const stop = (): void => void this.#listeners.delete(listener);
    this.#listeners.add(listener);
    until?.addEventListener('abort', stop);
    return stop;
  }

  emit(value: Value): void {
    for (const listener of this.#listeners) listener(value);
  }
}
