import './Menu.css';
import { ContextMenu } from '@base-ui/react/context-menu';
import { Menu as Base } from '@base-ui/react/menu';
import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, type ReactNode, useId } from 'react';

interface Props {
  /** The button that opens it. */
  trigger: ReactElement;
  side?: 'top' | 'bottom';
  align?: 'start' | 'end';
  onOpen?: () => void;
  /** A remark above the items. */
  note?: string;
  children?: ReactNode;
}

export function Menu({ trigger, onOpen, ...popup }: Props): ReactNode {
  return (
    <Base.Root onOpenChange={(open) => open && onOpen?.()}>
      <Base.Trigger render={trigger} />
      <MenuPopup {...popup} />
    </Base.Root>
  );
}

/** What opens, for a menu whose root and triggers stand apart. */
export function MenuPopup({
  side = 'bottom',
  align = 'start',
  note,
  children,
}: Omit<Props, 'trigger' | 'onOpen'>): ReactNode {
  const noteId = useId();
  return (
    <Base.Portal>
      <Base.Positioner className="menu-place" side={side} align={align} sideOffset={4}>
        <Base.Popup className="menu" aria-describedby={note && noteId}>
          {note && (
            <p id={noteId} className="menu-note">
              {note}
            </p>
          )}
          {children}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}

interface RightClickProps extends Pick<Props, 'trigger' | 'children'> {
  /** Leave these out unless the trigger holds several things, each with its own items. */
  open?: boolean;
  onOpenChange?: (open: boolean, target: EventTarget | null) => void;
}

/** A menu that opens on a right click of its trigger, and on the Menu key or Shift+F10. */
export function RightClickMenu({ trigger, open, onOpenChange, children }: RightClickProps): ReactNode {
  return (
    <ContextMenu.Root open={open} onOpenChange={(isOpen, { event }) => onOpenChange?.(isOpen, event.target)}>
      <ContextMenu.Trigger render={trigger} onKeyDown={openByKey} />
      <ContextMenu.Portal>
        <ContextMenu.Positioner className="menu-place">
          <ContextMenu.Popup className="menu" onContextMenu={(event) => event.preventDefault()}>
            {children}
          </ContextMenu.Popup>
        </ContextMenu.Positioner>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}

/** macOS makes no `contextmenu` event of these keys. */
function openByKey(event: KeyboardEvent): void {
  const { key, shiftKey, target } = event;
  if ((key !== 'ContextMenu' && !(key === 'F10' && shiftKey)) || !(target instanceof Element)) return;
  event.preventDefault();
  const { left, width, bottom } = target.getBoundingClientRect();
  const place = { clientX: left + width / 2, clientY: bottom };
  target.dispatchEvent(new MouseEvent('contextmenu', { ...place, bubbles: true, cancelable: true }));
}

interface ItemProps {
  onChoose: () => void;
  /** Set on each item of a choice of one among several. */
  chosen?: boolean;
  hint?: string;
  children: ReactNode;
}

export function MenuItem({ onChoose, chosen, hint, children }: ItemProps): ReactNode {
  const asChoice = chosen === undefined ? {} : { role: 'menuitemradio', 'aria-checked': chosen };
  return (
    <Base.Item className="menu-item" onClick={onChoose} {...asChoice}>
      <span>
        {children}
        {hint && <small>{hint}</small>}
      </span>
      {chosen && <Check size={14} />}
    </Base.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Base.Separator className="menu-separator" />;
}
