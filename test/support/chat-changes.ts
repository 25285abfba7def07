import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Chat } from '#main/chat/chat';
import type { ChangeTarget, ConflictChoice } from '#shared/changes';
import type { World } from './world';

const SLOW = { timeout: 120_000, interval: 20 };

/** A chat's changes, as a window would ask for them. */
export class Reviewer {
  constructor(
    readonly chat: Chat,
    readonly world: World,
  ) {}

  get view() {
    return this.chat.view.changes;
  }

  /** Waits until no set is open, and gives them all. */
  async sets() {
    const isMoving = () =>
      this.chat.view.open !== null || this.chat.changes.isBusy || this.view.sets.some(({ isOpen }) => isOpen);
    await expect.poll(isMoving, SLOW).toBe(false);
    return this.view.sets;
  }

  async last() {
    return (await this.sets()).at(-1)!;
  }

  /** One line for each file, such as `old.txt → new.txt +1 −0`. */
  async list(setId: string) {
    const { files } = await this.chat.changes.lists.list(setId);
    return files
      .map(({ path, renamedFrom, before, after, lines, undone }) =>
        [
          renamedFrom ? `${renamedFrom.path} → ${path}` : path,
          !before && 'new',
          !after && 'deleted',
          lines ? `+${lines.added} −${lines.removed}` : 'binary',
          undone === 'all' ? 'undone' : undone.length > 0 && `undone ${undone.join()}`,
        ]
          .filter(Boolean)
          .join(' '),
      )
      .sort();
  }

  undo(target: ChangeTarget, choices: Record<string, ConflictChoice> = {}) {
    return this.chat.changes.undoer.undo(target, new Map(Object.entries(choices)));
  }

  redo(target: ChangeTarget, choices: Record<string, ConflictChoice> = {}) {
    return this.chat.changes.undoer.redo(target, new Map(Object.entries(choices)));
  }

  /** Starts a turn of the stand-in that lasts until the function that it gives is called. */
  async hold(text: string) {
    const name = randomUUID();
    this.world.faults({ turns: { '': [{ say: 'Working.' }, { until: name }] } });
    this.chat.send({ id: name, text });
    await expect.poll(() => this.chat.view.open?.parts.length, SLOW).toBe(1);
    this.world.faults({});
    return () => this.world.release(name);
  }

  /** A turn of the stand-in during which these files of the project are written. Gives its set. */
  async turn(text: string, files: Record<string, string>) {
    const end = await this.hold(text);
    for (const [path, content] of Object.entries(files)) this.world.write(`project/${path}`, content);
    end();
    return this.last();
  }
}
