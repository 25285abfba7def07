import { createContext, type KeyboardEvent, type ReactNode, useEffect } from 'react';
import { isComposing, isInPopup } from '../ui/keys';
import type { SidePane } from './fit';
import { recoverKeys } from './pane-focus';
import { uncoverChat } from './pane-store';

export const IsCovering = createContext(false);

/** A side pane that has no room of its own. Escape, or a click beside it, goes back to the chat. */
export function CoveringPane({ pane, children }: { pane: SidePane; children: ReactNode }): ReactNode {
  useEffect(() => recoverKeys, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.defaultPrevented || isComposing(event.nativeEvent)) return;
    if (isInPopup(document.activeElement)) return;
    // Elsewhere this key stops the turn.
    event.preventDefault();
    uncoverChat();
  };
  return (
    <>
      <div className="covering-backdrop" onClick={uncoverChat} />
      <div className="covering-pane" data-pane={pane} onKeyDown={onKeyDown}>
        <IsCovering value>{children}</IsCovering>
      </div>
    </>
  );
}
