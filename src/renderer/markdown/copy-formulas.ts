/**
 * Chromium copies a space or a line ending for each box of a drawn formula, even where none can be selected. So for
 * the moment of a copy, which is over before the next paint, formulas are only what was written.
 */
export function showFormulasAsWritten(): void {
  const blocks = [...document.querySelectorAll<HTMLElement>('.markdown:has(.formula)')]
    .filter((block) => getSelection()?.containsNode(block, true))
    .map((block) => ({ block, height: block.getBoundingClientRect().height }));
  for (const { block, height } of blocks) {
    // Or the transcript would scroll.
    block.style.height = `${height}px`;
    block.dataset.copying = '';
  }
  requestAnimationFrame(() => {
    for (const { block } of blocks) {
      block.style.height = '';
      delete block.dataset.copying;
    }
  });
}
