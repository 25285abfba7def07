const BLINK_FOR_MS = 10_000;

/** Each blink is a frame to draw, all day. As in GTK, the caret of a field that is left alone stays lit. */
export function restIdleCaret(): void {
  let field: HTMLElement | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wake = (): void => {
    field?.style.removeProperty('caret-animation');
    clearTimeout(timer);
    timer = setTimeout(() => {
      field = document.querySelector(':focus');
      field?.style.setProperty('caret-animation', 'manual');
    }, BLINK_FOR_MS);
  };
  for (const type of ['focusin', 'keydown', 'pointerdown']) addEventListener(type, wake, { capture: true });
}
