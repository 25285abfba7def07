import type { ChatStore } from '../chat/chat-store';
import { startComment } from '../comments/comments';
import { openFile } from '../files/open-file';
import { toast } from '../ui/toast-store';
import { redo, undo } from '../undo/undoing';
import type { Side } from './comparison';
import { lineNear, linesBetween, rangeOf, targetAt } from './cursor';
import type { Readings } from './file-reader';
import { unfoldStep } from './file-rows';
import type { Layout } from './layout';
import type { FoldRow, Row } from './rows';
import { type Scope, whyNoUndo } from './scopes';
import type { Folds } from './use-layout';

interface Parts {
  chat: ChatStore;
  scope: Scope;
  folder: string;
  layout: Layout;
  readings: Readings;
  folds: Folds;
}

/** What a row's buttons and the keys can both do. */
export class RowActions {
  constructor(private readonly parts: Parts) {}

  /** The whole chat is no one step, and so cannot be undone. */
  get offersUndo(): boolean {
    return this.parts.scope.set !== null;
  }

  get whyNoUndo(): string | null {
    const { set } = this.parts.scope;
    return set ? whyNoUndo(set) : 'Choose a turn to undo its changes';
  }

  revert(row: Row, action: 'undo' | 'redo'): void {
    const { chat, scope, readings } = this.parts;
    const target = targetAt(row, action);
    if (this.whyNoUndo !== null) return toast(`${this.whyNoUndo}.`);
    if (!target || !scope.set || !row.file) return;
    // Edits are named by their place in the file's newest version.
    if (target.edits && readings.get(row.file.key)?.version !== row.file.version)
      return toast('This file has just changed again. Look at it once more.');
    (action === 'undo' ? undo : redo)(chat, { setId: scope.set.id, ...target });
  }

  open(index: number): void {
    const { chat, folder, layout } = this.parts;
    const row = layout.rows[index];
    if (row?.type === 'uncovered') openFile(chat, { path: row.edit.diff.path }, folder);
    // The prefix keeps a name that starts with a tilde from being read as the home folder.
    else if (row) openFile(chat, { path: `./${row.file.path}`, line: lineNear(layout, index) }, folder);
  }

  toggle(index: number): void {
    const { layout, folds } = this.parts;
    const header = layout.rows[layout.boundsOf(index)[0]];
    if (header?.type === 'header') folds.setOpen(header.file.key, !header.isOpen);
  }

  unfold({ file, hidden, comparison }: FoldRow, isWhole = false): void {
    if (hidden)
      this.parts.folds.unfold(file.key, isWhole ? [hidden] : unfoldStep(hidden, comparison.lines.after.length));
  }

  comment(anchor: number, head: number, side: Side | null): void {
    const { chat, scope, layout } = this.parts;
    const rows = linesBetween(layout, anchor, head);
    const [row, range] = [rows[0], rangeOf(rows, side)];
    if (!row || !range || scope.listId === null) return;
    startComment(chat, {
      setId: scope.listId,
      path: row.file.path,
      ...range,
      quote: row.comparison.quote(range.side, range),
    });
  }
}
