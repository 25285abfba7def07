// What has been typed on the Memory page and not saved. It outlasts the dialog and the window.
import { create } from 'zustand';
import type { StoreName } from '#shared/memory';
import { attempt } from '../../ui/toast-store';
import { callUnsaved } from '../unsaved-calls';

export interface Edit {
  place: StoreName | 'soul';
  /** The entry or the SOUL.md that the user began with. Null for a new entry. */
  old: string | null;
  text: string;
}

export const useUnsaved = create<{ edits: Edit[] }>(() => ({ edits: [] }));

attempt(
  callUnsaved('unsaved.memory', undefined).then((kept) => {
    // Only now, since saving sooner would overwrite what was kept.
    useUnsaved.subscribe(({ edits }) => attempt(callUnsaved('unsaved.keepMemory', edits)));
    useUnsaved.setState(({ edits }) => ({
      edits: [...kept.filter((edit) => !edits.some((typed) => isSame(typed, edit))), ...edits],
    }));
  }),
);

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
