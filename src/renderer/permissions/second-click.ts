/** The second half of a double click would land on the question or permission request that takes this one's place. */
export function dropSecondClick(): void {
  addEventListener('click', dropIfSecond, { capture: true, once: true });
}

function dropIfSecond(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
