// What has been typed on the Memory page and not saved. It is kept here so that it outlasts the dialog.
import { create } from 'zustand';
import type { StoreName } from '#shared/memory';

export interface Edit {
  place: StoreName | 'soul';
  /** The entry or the SOUL.md that the user began with. Null for a new entry. */
  old: string | null;
  text: string;
}

export const useUnsaved = create<{ edits: Edit[] }>(() => ({ edits: [] }));

/** A store has one edit for each entry, and SOUL.md has one in all. */
function isSame(a: Edit, b: Edit): boolean {
  return a.place === b.place && (a.place === 'soul' || a.old === b.old);
}

export function keepEdit(edit: Edit): void {
  useUnsaved.setState(({ edits }) => ({
    edits: edits.some((other) => isSame(other, edit))
      ? edits.map((other) => (isSame(other, edit) ? edit : other))
      : [...edits, edit],
  }));
}

/** If more has been typed since `edit`, as can happen during a slow save, that stays. */
export function dropEdit(edit: Edit): void {
  useUnsaved.setState(({ edits }) => ({ edits: edits.filter((other) => other !== edit) }));
}
