import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/IconButton';
import { uncoverChat, useNarrow } from './pane-store';

/** The top row of a side pane. Where the pane covers the chat, it has the way back. */
export function PaneHead({ children }: { children: ReactNode }): ReactNode {
  const narrow = useNarrow((state) => state.narrow);
  return (
    <header className="pane-head">
      {children}
      {narrow && <IconButton label="Back to chat" icon={X} autoFocus onClick={uncoverChat} />}
    </header>
  );
}
