import type { ReactNode } from 'react';
import { callWindow } from '../shell/window-store';
import { Dialog } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-store';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';

export default function WaitingDialog(): ReactNode {
  const { value: waiting } = useAnswer('', () => callWindow('window.waiting', undefined));
  return (
    <Dialog title="Waiting requests">
      {waiting?.length === 0 && <p className="quiet">No chat on any server is waiting for you.</p>}
      <ul className="plain-list">
        {waiting?.map(({ server, chatId, title }, index) => (
          <li key={index}>
            <button
              type="button"
              className="button grow"
              onClick={() =>
                attempt(callWindow('window.goToRequest', { serverId: server.id, chatId }).then(closeDialog))
              }
            >
              <span className="clipped grow">{title}</span> <span className="quiet">{server.name}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
