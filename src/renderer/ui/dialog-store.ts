import type { ReactNode } from 'react';
import { create } from 'zustand';

/** The one dialog that the user has open. */
export const useDialog = create<{ dialog: ReactNode; count: number }>(() => ({ dialog: null, count: 0 }));

export function openDialog(dialog: ReactNode): void {
  useDialog.setState(({ count }) => ({ dialog, count: count + 1 }));
}

export function closeDialog(): void {
  useDialog.setState({ dialog: null });
}
