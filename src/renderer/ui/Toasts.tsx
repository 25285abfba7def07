import './Toasts.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './IconButton';
import { Sentence } from './Sentence';
import { dismissToast, useToasts } from './toast-store';

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((toast) => (
        <div key={toast.text} className="toast" data-failure={toast.remedy !== undefined}>
          <div>
            <p>{toast.text}</p>
            {toast.remedy && (
              <p className="quiet">
                <Sentence text={toast.remedy} />
              </p>
            )}
          </div>
          {toast.remedy !== undefined && <IconButton label="Dismiss" icon={X} onClick={() => dismissToast(toast)} />}
        </div>
      ))}
    </div>
  );
}
