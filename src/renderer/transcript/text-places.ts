/** A place in the DOM, as a range or a selection takes it. */
export type DomPlace = [node: Node, offset: number];

/** Gives a function that finds the nth character of the element's text. Ask it for rising offsets. */
export function placesIn(element: Element): (offset: number) => DomPlace {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let [node, start] = [walker.nextNode(), 0];
  return (offset) => {
    for (; node; node = walker.nextNode()) {
      const length = node.nodeValue?.length ?? 0;
      if (offset <= start + length) return [node, offset - start];
      start += length;
    }
    return [element, element.childNodes.length];
  };
}

/** How many characters of the element's text come before the place. */
export function offsetIn(element: Element, place: DomPlace): number {
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(...place);
  return before.toString().length;
}
