/** The Enter that ends an IME composition can come just after `compositionend`, marked only by this key code. */
const IME_KEY_CODE = 229;

export function isComposing(event: Pick<KeyboardEvent, 'isComposing' | 'keyCode'>): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** Ctrl or Cmd, for a click or a key such as Enter that no layout moves. AltGr, which types characters on many layouts, reports as Ctrl with Alt. */
export function hasCommandKey(event: KeyboardEvent | MouseEvent): boolean {
  return (event.ctrlKey || event.metaKey) && !event.altKey;
}

export function isTextField(element: Element | null): boolean {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** Whether a dialog or a menu has the keyboard. */
export function isInPopup(element: Element | null): boolean {
  return Boolean(element?.closest('[role=dialog], [role=menu], [role=alertdialog]:not(.permission)'));
}
