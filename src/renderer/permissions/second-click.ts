/** The second half of a double click would confirm a lasting choice, or answer what takes this sheet's place. */
export function dropSecondClick(): void {
  addEventListener('click', dropIfSecond, { capture: true, once: true });
}

function dropIfSecond(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
