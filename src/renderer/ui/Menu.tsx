import './Menu.css';
import { Menu as Base } from '@base-ui/react/menu';
import { Check } from 'lucide-react';
import { type ReactElement, type ReactNode, useId } from 'react';

interface Props {
  /** The button that opens it. */
  trigger: ReactElement;
  side?: 'top' | 'bottom';
  onOpen?: () => void;
  /** A remark above the items. */
  note?: string;
  children?: ReactNode;
}

export function Menu({ trigger, side = 'bottom', onOpen, note, children }: Props): ReactNode {
  const noteId = useId();
  return (
    <Base.Root onOpenChange={(open) => open && onOpen?.()}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner className="menu-place" side={side} align="start" sideOffset={4}>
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
    </Base.Root>
  );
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
