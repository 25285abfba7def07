/** The name that GitHub gives a heading, which is what a table of contents refers to. */
function slugOf(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

/** Scrolls to the footnote or heading that a `#fragment` names. Other replies have the same names, so the nearest wins. */
export function goToAnchor(link: HTMLElement, href: string): void {
  const name = href.slice(1).toLowerCase();
  const area = link.closest('[role=log], [role=tabpanel]') ?? document.body;
  const targets = [
    ...area.querySelectorAll<HTMLElement>('.markdown :is([data-anchor], h1, h2, h3, h4, h5, h6)'),
  ].filter(
    ({ dataset, textContent }) => (dataset.anchor ?? encodeURIComponent(slugOf(textContent))).toLowerCase() === name,
  );
  const isBelow = (target: Node): boolean =>
    (link.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const above = targets.findLast((target) => !isBelow(target));
  const target = name.startsWith('fnref-') ? above : (targets.find(isBelow) ?? above);
  if (!target) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: 'center' });
}
