export interface ScrollPlace {
  top: number;
  /** How far the end of the content is below the bottom of the view. */
  below: number;
}

/** Fractional scaling keeps the end from ever being reached exactly. */
const AT_END_PX = 4;

/** Coming down this close to the end counts as reaching it, since a streaming reply moves it while the reader scrolls. */
const NEAR_END_PX = 60;

export function placeOf({ scrollTop, scrollHeight, clientHeight }: Element): ScrollPlace {
  return { top: scrollTop, below: scrollHeight - clientHeight - scrollTop };
}

export function isAtEnd({ below }: ScrollPlace): boolean {
  return below <= AT_END_PX;
}

/**
 * Whether the view should keep to the end. `expectedTop` is where we last saw or put it, so a difference is the
 * reader's doing. Growth alone never stops following; any move up does.
 */
export function keepsFollowing(following: boolean, expectedTop: number, place: ScrollPlace): boolean {
  const moved = place.top - expectedTop;
  if (moved <= -1) return following && isAtEnd(place);
  return following || (moved >= 1 && place.below <= NEAR_END_PX);
}
