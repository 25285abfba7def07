import { flushSync } from 'react-dom';
import { focusedChat } from '../chat/watched-chats';
import { focusComposer } from '../composer/focus';
import { closeDialog } from '../ui/dialog-store';
import { isTextField } from '../ui/keys';

/**
 * Closes the palette and does what was chosen, all before the next key arrives. `linesAhead` is what was typed while
 * the choice waited for its list, with an Enter between each two.
 */
export async function leavePalette(go: () => void, linesAhead: string[]): Promise<void> {
  // The caller may be an effect, in which React cannot be made to draw.
  await Promise.resolve();
  await drawn(closeDialog);
  if (document.activeElement === document.body) focusComposer(focusedChat());
  await drawn(go);
  // A dialog would take the focus only at the next frame.
  const dialog = document.querySelector('.dialog');
  if (dialog && !dialog.contains(document.activeElement))
    dialog.querySelector<HTMLElement>('input:not([type=hidden], :disabled), textarea')?.focus();
  for (const [index, line] of linesAhead.entries()) {
    if (index > 0) await drawn(pressEnter);
    if (line !== '') await drawn(() => type(line));
  }
}

function type(text: string): void {
  if (!isTextField(document.activeElement)) focusComposer(focusedChat());
  document.execCommand('insertText', false, text);
}

function pressEnter(): void {
  const field = document.activeElement;
  const key = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true });
  if (!field || !isTextField(field) || !field.dispatchEvent(key)) return;
  if (field instanceof HTMLInputElement) field.form?.requestSubmit();
  else type('\n');
}

/** A dialog gives the focus back in a microtask after it is gone, and this resolves behind that. */
async function drawn(change: () => void): Promise<void> {
  flushSync(change);
}
