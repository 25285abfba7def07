// Hands the keyboard from the palette to what was chosen in it, such that no key is lost or goes astray.
import { flushSync } from 'react-dom';
import { draftOf, editDraft } from '../chat/drafts';
import { focusedChat } from '../chat/watched-chats';
import { focusComposer } from '../composer/focus';
import { closeDialog, useDialog } from '../ui/dialog-store';
import { hasCommandKey, isComposing, isTextField } from '../ui/keys';

/** `linesAhead` is what was typed while the choice waited for its list, with an Enter between each two. */
export async function leavePalette(go: () => void, linesAhead: string[]): Promise<void> {
  await drawn(closeDialog);
  if (document.activeElement === document.body) focusComposer(focusedChat());
  await drawn(go);
  const isLoadingDialog = useDialog.getState().dialog !== null && !openedDialog();
  const lines = isLoadingDialog ? await holdKeysForDialog(linesAhead) : linesAhead;
  // A dialog would take the focus only at the next frame.
  const dialog = openedDialog();
  if (dialog && !dialog.contains(document.activeElement))
    dialog.querySelector<HTMLElement>('input:enabled, textarea:enabled, button:enabled, [tabindex="0"]')?.focus();
  for (const [index, line] of lines.entries()) {
    if (index > 0) await drawn(pressEnter);
    if (line !== '') await drawn(() => type(line));
  }
}

function openedDialog(): Element | null {
  return document.querySelector('.dialog');
}

/** While a dialog's code loads the composer has the focus, where Enter would send what was meant for the dialog. */
function holdKeysForDialog(linesAhead: string[]): Promise<string[]> {
  let typed = linesAhead.join('\n');
  const hold = (event: KeyboardEvent): void => {
    const { key } = event;
    if (hasCommandKey(event) || isComposing(event)) return;
    if (key === 'Escape') closeDialog();
    else if (key === 'Enter') typed += '\n';
    else if (key === 'Backspace') typed = typed.replace(/.$/u, '');
    else if (/^.$/u.test(key)) typed += key;
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return new Promise((resolve) => {
    const release = (lines: string[]): void => {
      removeEventListener('keydown', hold, true);
      page.disconnect();
      stopWatching();
      resolve(lines);
    };
    const page = new MutationObserver(() => openedDialog() && release(typed.split('\n')));
    // With the dialog given up, the words are kept and no Enter is pressed.
    const stopWatching = useDialog.subscribe(({ dialog }) => dialog === null && release([typed.trimEnd()]));
    page.observe(document.body, { childList: true, subtree: true });
    addEventListener('keydown', hold, true);
  });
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
async function drawn(change: () => void): Promise<void> {
  flushSync(change);
}
