import { X } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { IconButton } from '../ui/IconButton';
import { IsCovering } from './CoveringPane';
import { uncoverChat } from './pane-store';

/** The top row of a side pane. Where the pane covers the chat, it has the way back. */
export function PaneHead({ children }: { children: ReactNode }): ReactNode {
  const covers = use(IsCovering);
  return (
    <header className="pane-head">
      {children}
      {covers && <IconButton label="Back to chat" icon={X} autoFocus onClick={uncoverChat} />}
    </header>
  );
}
