export const COMPOSER_ID = 'composer';

export const PICKER_ID = 'file-picker';

export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus();
}
