import type { PhrasingContent, Root } from 'mdast';
import { visit } from 'unist-util-visit';

const BR = /<br\s*\/?>\n?/i;
const STARTS_WITH_BR = /^\s*<br\s*\/?>/i;

/** `<br>` is the one tag that is obeyed, since a table cell has no other way to break a line. */
export function obeyLineBreaks(tree: Root): void {
  visit(tree, 'html', ({ value }, index, parent) => {
    if (!parent || index === undefined || !STARTS_WITH_BR.test(value)) return;
    const children = value
      .split(BR)
      .flatMap((words, place): PhrasingContent[] => [
        ...(place > 0 ? [{ type: 'break' } as const] : []),
        ...(words === '' ? [] : [{ type: 'text', value: words } as const]),
      ]);
    if (holdsBlocks(parent.type)) {
      parent.children[index] = { type: 'paragraph', children };
      return;
    }
    parent.children[index] = { type: 'break' };
    // The end of a line is drawn as a break too, and the two would leave an empty line.
    const next = parent.children[index + 1];
    if (next?.type === 'text') next.value = next.value.replace(/^\n/, '');
  });
}

export function holdsBlocks(type: string): boolean {
  return ['root', 'blockquote', 'listItem', 'footnoteDefinition'].includes(type);
}
