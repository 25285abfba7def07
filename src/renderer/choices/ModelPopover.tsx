import '../ui/Menu.css';
import './choices.css';
import { Popover } from '@base-ui/react/popover';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Choice } from '#shared/chat';
import { afterPaint } from '../shell/after-paint';

const ModelSearch = afterPaint(async () => (await import('./ModelSearch')).ModelSearch);

interface Props {
  /** The button that opens it. */
  trigger: ReactElement;
  side: 'top' | 'bottom';
  current: string | null;
  /** Listed ahead of the models. */
  first?: Choice;
  onChoose: (id: string) => void;
}

export function ModelPopover({ trigger, side, onChoose, ...listed }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const choose = (id: string): void => {
    setOpen(false);
    if (id !== listed.current) onChoose(id);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger render={trigger} />
      <Popover.Portal>
        <Popover.Positioner className="menu-place" side={side} align="start" sideOffset={4}>
          <Popover.Popup className="menu model-search" aria-label="Choose a model">
            <ModelSearch {...listed} onChoose={choose} onClose={() => setOpen(false)} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
