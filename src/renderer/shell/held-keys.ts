// A dialog takes the focus only once its code has loaded. The keys typed until then are meant for it.
import { closeDialog, useDialog } from '../ui/dialog-store';
import { hasCommandKey, isTextField } from '../ui/keys';

export function holdKeysForDialogs(): void {
  let held: KeyboardEvent[] | null = null;
  const releaseIfFocused = (): void => {
    if (!held || !document.activeElement?.closest('[role=dialog]')) return;
    const keys = held;
    held = null;
    keys.forEach(pressAgain);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    releaseIfFocused();
    if (!held) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === 'Escape') closeDialog();
    else held.push(event);
  };
  useDialog.subscribe(({ dialog }) => void (held = dialog === null ? null : []));
  addEventListener('keydown', onKeyDown, { capture: true });
  // A field may still select its text after it has taken the focus.
  addEventListener('focusin', () => held && setTimeout(releaseIfFocused));
}

/** It edits text and reaches the dialog's own handlers. It presses no button, which the user has not yet seen. */
function pressAgain(key: KeyboardEvent): void {
  const target = document.activeElement;
  if (!target?.dispatchEvent(new KeyboardEvent('keydown', key)) || !isTextField(target) || hasCommandKey(key)) return;
  if (key.key === 'Backspace') document.execCommand('delete');
  else if (Array.from(key.key).length === 1) document.execCommand('insertText', false, key.key);
}
