// All who watch one chat. Each gets every update and every request, and the first answer counts.
import type { Audience, Editor, Permission } from '../../../src/main/demo/editor.ts';

/** A client, with what it offered in `initialize`. */
export interface Viewer {
  editor: Editor;
  takesForms: boolean;
  takesMaskedPrompts: boolean;
}

/** Puts a request to one viewer, and gives null for what is no answer. `over` aborts when the request has ended. */
type Ask<Answer> = (viewer: Viewer, over: AbortSignal) => Promise<Answer | null>;

export class Viewers implements Audience {
  readonly all = new Set<Viewer>();
  readonly #open = new Set<(viewer: Viewer) => void>();

  update(update: object, except?: Viewer) {
    for (const viewer of this.all) if (viewer !== except) viewer.editor.update(update);
  }

  /** Asks that viewer for each open request that it is not being asked already. */
  askAgain(viewer: Viewer) {
    for (const offer of this.#open) offer(viewer);
  }

  /** Null once the limit has passed or the turn is stopped. With no viewer, it waits for one. */
  async request<Answer>(ask: Ask<Answer>, limitMs: number, stop: AbortSignal) {
    const { promise, resolve } = Promise.withResolvers<Answer | null>();
    const over = new AbortController();
    const asking = new Set<Viewer>();
    const offer = async (viewer: Viewer) => {
      if (asking.has(viewer)) return;
      asking.add(viewer);
      const answer = await ask(viewer, over.signal);
      asking.delete(viewer);
      if (answer !== null) resolve(answer);
    };
    const timer = setTimeout(resolve, limitMs, null);
    if (stop.aborted) resolve(null);
    else for (const viewer of this.all) void offer(viewer);
    stop.addEventListener('abort', () => resolve(null), { signal: over.signal });
    this.#open.add(offer);
    const answer = await promise;
    this.#open.delete(offer);
    clearTimeout(timer);
    over.abort();
    return answer;
  }

  /** `cancelled` closes the card and leaves the request open. The other viewers are never told that it has ended. */
  async allows(permission: Permission, limitMs: number, stop: AbortSignal) {
    const optionId = await this.request(({ editor }, over) => choose(editor, permission, over), limitMs, stop);
    return optionId?.startsWith('allow') ?? (stop.aborted ? false : null);
  }
}

export async function choose(editor: Editor, permission: Permission, over: AbortSignal) {
  const { toolCallId, answer } = editor.ask(permission);
  const chosen = await answer;
  const [optionId = null, kind = ''] = permission.options.find(([id]) => id === chosen) ?? [];
  if (!over.aborted) editor.closeCard(toolCallId, kind.startsWith('allow'));
  return optionId;
}
