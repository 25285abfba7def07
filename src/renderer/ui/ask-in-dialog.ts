import type { ReactNode } from 'react';
import { closeDialog, openDialog, useDialog } from './dialog-store';

/**
 * Opens a dialog and gives its answer, or null once it is closed or replaced without one. It waits for a dialog that is
 * open, which may hold what the user has typed.
 */
export async function askInDialog<Answer>(
  draw: (answer: (value: Answer) => void) => ReactNode,
): Promise<Answer | null> {
  while (useDialog.getState().dialog) await nextChange();
  let given: Answer | null = null;
  openDialog(
    draw((value) => {
      given = value;
      closeDialog();
    }),
  );
  await nextChange();
  return given;
}

function nextChange(): Promise<void> {
  return new Promise((resolve) => {
    const stop = useDialog.subscribe(() => {
      stop();
      resolve();
    });
  });
}
