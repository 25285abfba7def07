import type { RefObject } from 'react';

/**
 * For when the control that had the focus has gone. The dialog then takes the focus itself, up to the next frame, so
 * this comes after that frame. A user who has moved on meanwhile is left there.
 */
export function takeLostFocus(heir: RefObject<HTMLElement | null>): void {
  requestAnimationFrame(() =>
    setTimeout(() => {
      if (document.activeElement?.contains(heir.current)) heir.current?.focus();
    }),
  );
}
