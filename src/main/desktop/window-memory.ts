import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';
import { messageOf } from '#shared/failure';
import type { Log } from '#shared/log';

const boundsSchema = z.object({
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  maximized: z.boolean(),
});

export type Bounds = z.infer<typeof boundsSchema>;

/** Which servers had a window, and where. Failing to remember that must not keep a window from opening or closing. */
export class WindowMemory {
  readonly #open: Kept<string[]>;

  constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {
    this.#open = store.kept('open-windows', z.array(z.string()), []);
  }

  get open(): string[] {
    return this.#open.get();
  }

  keepOpen(serverIds: string[]): void {
    this.#keep(this.#open, serverIds);
  }

  /** Absent if the screen that it was on has gone. */
  boundsOf(serverId: string): Bounds | undefined {
    const bounds = this.#bounds(serverId).get();
    return bounds && overlap(bounds, screen.getDisplayMatching(bounds).workArea) ? bounds : undefined;
  }

  keepBounds(serverId: string, window: BrowserWindow): void {
    this.#keep(this.#bounds(serverId), { ...window.getNormalBounds(), maximized: window.isMaximized() });
  }

  #bounds(serverId: string): Kept<Bounds | undefined> {
    return this.store.kept(`bounds:${serverId}`, boundsSchema.optional(), undefined);
  }

  #keep<Value>(kept: Kept<Value>, value: Value): void {
    try {
      kept.set(value);
    } catch (error) {
      this.log('app', `Could not remember the windows: ${messageOf(error)}`);
    }
  }
}

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
