import './Dialog.css';
import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { type ReactNode, type RefObject, useLayoutEffect } from 'react';
import { closeDialog, useDialogsShown } from './dialog-store';
import { IconButton } from './IconButton';

interface Props {
  title: string;
  wide?: boolean;
  /** Of a fixed size that takes most of the window. Its child lays out and scrolls the body. */
  large?: boolean;
  initialFocus?: RefObject<HTMLElement | null>;
  onClose?: () => void;
  children: ReactNode;
}

/** Open for as long as it is mounted. Its first control takes the focus, and gives it back afterwards. */
export function Dialog({
  title,
  wide = false,
  large = false,
  initialFocus,
  onClose = closeDialog,
  children,
}: Props): ReactNode {
  useLayoutEffect(() => {
    useDialogsShown.setState((count) => count + 1, true);
    return () => useDialogsShown.setState((count) => count - 1, true);
  }, []);
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="dialog-backdrop" />
        <Base.Popup className="dialog" data-wide={wide} data-large={large} initialFocus={initialFocus}>
          <Base.Title className="dialog-title">{title}</Base.Title>
          <div className="dialog-body">{children}</div>
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
