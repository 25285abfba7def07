// While a dialog's code loads the composer has the focus, where Enter would send what was meant for the dialog.
import { flushSync } from 'react-dom';
import { draftOf, editDraft } from '../chat/drafts';
import { focusedChat } from '../chat/watched-chats';
import { closeDialog, useDialog } from '../ui/dialog-store';
import { hasCommandKey, isComposing, isTextField } from '../ui/keys';

/** What was typed since a dialog was opened, with a line end for each Enter. Null once the dialog has the keyboard. */
let held: string | null = null;

let page: MutationObserver | undefined;

export function holdKeysForDialogs(): void {
  page = new MutationObserver(releaseIfReady);
  useDialog.subscribe(({ dialog }) => {
    // With the dialog given up, the words are kept and no Enter is pressed.
    if (dialog === null) return held === null ? undefined : release(held.trimEnd().replaceAll('\n', ' '));
    held ??= '';
    page?.observe(document.body, { childList: true, subtree: true });
  });
  addEventListener('keydown', hold, { capture: true });
  addEventListener('focusin', () => held === '' && releaseIfReady());
}

/** Types into whatever has the keyboard, or into a dialog that is about to have it. */
export async function typeAhead(text: string): Promise<void> {
  if (held === null) return typeLines(text);
  held = text + held;
  releaseIfReady();
}

function hold(event: KeyboardEvent): void {
  releaseIfReady();
  const { key } = event;
  if (held === null || hasCommandKey(event) || isComposing(event)) return;
  if (key === 'Escape') closeDialog();
  else if (key === 'Enter') held += '\n';
  else if (key === 'Backspace') held = held.replace(/.$/u, '');
  else if (/^.$/u.test(key)) held += key;
  else return;
  event.preventDefault();
  event.stopPropagation();
  releaseIfReady();
}

/** With nothing typed, the dialog is left to choose its own first focus. */
function releaseIfReady(): void {
  if (held === null) return;
  const dialog = openedDialog();
  if (dialog && (held !== '' || dialog.contains(document.activeElement))) release(held);
}

function release(text: string): void {
  held = null;
  page?.disconnect();
  if (text !== '') queueMicrotask(() => void typeLines(text));
}

function openedDialog(): Element | null {
  return document.querySelector('.dialog');
}

async function typeLines(text: string): Promise<void> {
  // A dialog would take the focus only at the next frame.
  const dialog = openedDialog();
  if (dialog && !dialog.contains(document.activeElement))
    dialog.querySelector<HTMLElement>('input:enabled, textarea:enabled, button:enabled, [tabindex="0"]')?.focus();
  for (const [index, line] of text.split('\n').entries()) {
    if (index > 0) await drawn(pressEnter);
    if (line !== '') await drawn(() => type(line));
  }
}

/** Words that have no field to go to are kept in the draft. */
function type(text: string): void {
  const chatId = focusedChat().getState().id;
  if (isTextField(document.activeElement) && document.execCommand('insertText', false, text)) return;
  editDraft(chatId, { text: draftOf(chatId).text + text });
}

function pressEnter(): void {
  const field = document.activeElement;
  const key = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true });
  if (!field || !isTextField(field) || !field.dispatchEvent(key)) return;
  if (field instanceof HTMLInputElement) field.form?.requestSubmit();
  else type('\n');
}

/** A dialog gives the focus back in a microtask after it is gone, and this resolves behind that. */
export async function drawn(change: () => void): Promise<void> {
  flushSync(change);
}
