import type { ReactNode } from 'react';
import { Dialog } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-store';
import { goToRequest, useWaiting } from './waiting';

export default function WaitingDialog(): ReactNode {
  const { waiting } = useWaiting();
  return (
    <Dialog title="Waiting requests">
      {waiting.length === 0 && <p className="quiet">No chat on any server is waiting for you.</p>}
      <ul className="plain-list">
        {waiting.map((request, index) => (
          <li key={index}>
            <button
              type="button"
              className="button grow"
              title={request.summary}
              onClick={() => {
                closeDialog();
                goToRequest(request);
              }}
            >
              <span className="clipped grow">{request.title}</span> <span className="quiet">{request.server.name}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
