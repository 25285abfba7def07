import { Component, type ReactNode, type RefObject } from 'react';

interface Props {
  within: RefObject<HTMLElement | null>;
  children: ReactNode;
}

/** How many characters into the element each end of the selection lies, or null for an end that is elsewhere. */
interface Ends {
  anchor: number | null;
  focus: number | null;
}

/**
 * Keeps a selection on the same characters while their nodes are replaced, as when colours arrive. It is a class
 * because no hook runs just before React changes the page.
 */
export class KeepSelection extends Component<Props, object, Ends | null> {
  override getSnapshotBeforeUpdate(): Ends | null {
    const [selection, element] = [getSelection(), this.props.within.current];
    if (!selection || selection.isCollapsed || !element) return null;
    const anchor = distanceTo(element, selection.anchorNode, selection.anchorOffset);
    const focus = distanceTo(element, selection.focusNode, selection.focusOffset);
    return anchor === null && focus === null ? null : { anchor, focus };
  }

  override componentDidUpdate(_props: Props, _state: object, ends: Ends | null): void {
    const [selection, element] = [getSelection(), this.props.within.current];
    if (!ends || !selection?.anchorNode || !selection.focusNode || !element) return;
    const anchor: Point =
      ends.anchor === null ? [selection.anchorNode, selection.anchorOffset] : pointAt(element, ends.anchor);
    const focus: Point =
      ends.focus === null ? [selection.focusNode, selection.focusOffset] : pointAt(element, ends.focus);
    selection.setBaseAndExtent(...anchor, ...focus);
  }

  override render(): ReactNode {
    return this.props.children;
  }
}

type Point = [node: Node, offset: number];

function distanceTo(element: HTMLElement, node: Node | null, offset: number): number | null {
  if (!node || !element.contains(node)) return null;
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

function pointAt(element: HTMLElement, distance: number): Point {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let left = distance;
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const length = text.nodeValue?.length ?? 0;
    if (left < length) return [text, left];
    left -= length;
  }
  return [element, element.childNodes.length];
}
