import './Toasts.css';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { isPressed, keysLabel } from '../commands/keyboard';
import { useDialogsShown } from './dialog-store';
import { IconButton } from './IconButton';
import { isInPopup, isTextField } from './keys';
import { Sentence } from './Sentence';
import { dismissToast, type Toast, useToasts } from './toast-store';

const UNDO_MS = 10_000;

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  const isOverDialog = useDialogsShown((count) => count > 0);
  const lastUndo = toasts.findLast(({ undo }) => undo);
  return (
    <div className="toasts" aria-live="polite" data-over-dialog={isOverDialog}>
      {toasts.map((toast) => (
        <Card key={toast.id} toast={toast} hasKey={toast === lastUndo} />
      ))}
    </div>
  );
}

function Card({ toast, hasKey }: { toast: Toast; hasKey: boolean }): ReactNode {
  const { text, remedy, undo } = toast;
  const [isPointedAt, setPointedAt] = useState(false);
  const [hasFocus, setFocus] = useState(false);
  useEffect(() => {
    const timer = toast.undo && !isPointedAt && !hasFocus ? setTimeout(() => dismissToast(toast), UNDO_MS) : undefined;
    return () => clearTimeout(timer);
  }, [toast, isPointedAt, hasFocus]);
  useEffect(() => (hasKey ? listenForUndo(toast) : undefined), [toast, hasKey]);
  return (
    <div
      className="toast"
      data-failure={remedy !== undefined}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
      onFocus={() => setFocus(true)}
      onBlur={() => setFocus(false)}
    >
      <div>
        <p>{text}</p>
        {remedy && (
          <p className="quiet">
            <Sentence text={remedy} />
          </p>
        )}
      </div>
      {undo && (
        <span className="toast-undo">
          <button type="button" className="link-button" onClick={() => runUndo(toast)}>
            Undo
          </button>
          {hasKey && <kbd>{keysLabel('CmdOrCtrl+Z')}</kbd>}
        </span>
      )}
      {(remedy !== undefined || undo) && <IconButton label="Dismiss" icon={X} onClick={() => dismissToast(toast)} />}
    </div>
  );
}

function runUndo(toast: Toast): void {
  dismissToast(toast);
  toast.undo?.();
}

/** Once something has been typed, that is the last thing done, and a text field keeps the key for its own undo. */
function listenForUndo(toast: Toast): () => void {
  const stop = new AbortController();
  let hasTyped = false;
  const onKey = (event: KeyboardEvent): void => {
    if (event.defaultPrevented || event.repeat || !isPressed(event, 'CmdOrCtrl+Z')) return;
    if (isInPopup(document.activeElement) || (hasTyped && isTextField(document.activeElement))) return;
    event.preventDefault();
    runUndo(toast);
  };
  addEventListener('input', () => (hasTyped = true), { signal: stop.signal });
  addEventListener('keydown', onKey, { signal: stop.signal });
  return () => stop.abort();
}
