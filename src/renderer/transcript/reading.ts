interface Reader {
  view: HTMLElement;
  /** Whether the view keeps to the end, which means that the reader has not scrolled. */
  isFollowing: boolean;
}

/** Whether the reader has selected text in the turn, put the focus in its work, or scrolled to it. */
export function isLookingAt({ view, isFollowing }: Reader, turnId: string): boolean {
  const selection = getSelection();
  return [...view.querySelectorAll(`[data-turn="${CSS.escape(turnId)}"]`)].some((row) => {
    if (selection && !selection.isCollapsed && selection.containsNode(row, true)) return true;
    if (row.querySelector('[data-work]:focus-within')) return true;
    if (isFollowing) return false;
    const [{ top, bottom }, box] = [view.getBoundingClientRect(), row.getBoundingClientRect()];
    return box.bottom > top && box.top < bottom;
  });
}
