import type { ReactNode } from 'react';
import { create } from 'zustand';

/** The one dialog that the user has open. */
export const useDialog = create<{ dialog: ReactNode; count: number }>(() => ({ dialog: null, count: 0 }));

/** How many dialogs are on the screen, with those that the app opens unasked. */
export const useDialogsShown = create(() => 0);

export function openDialog(dialog: ReactNode): void {
  useDialog.setState(({ count }) => ({ dialog, count: count + 1 }));
}

export function closeDialog(): void {
  useDialog.setState({ dialog: null });
}
