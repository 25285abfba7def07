import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands/actions';
import { useWindow } from '../shell/window-store';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callServers, useLink } from './link-store';

const TONES = { connected: 'good', connecting: 'warn', reconnecting: 'warn', offline: 'bad', lost: 'bad' };

export function ServerMenu(): ReactNode {
  const { name } = useWindow((snapshot) => snapshot.server);
  const state = useLink(({ status }) => status?.type ?? 'connected');
  return (
    <Menu
      trigger={
        <button className="text-button server-name" aria-label={`Server: ${name}, ${state}`}>
          <span className="dot" data-tone={TONES[state]} />
          <span className="clipped">{name}</span>
          <ChevronDown size={12} />
        </button>
      }
    >
      <ServerItems />
    </Menu>
  );
}

function ServerItems(): ReactNode {
  const current = useWindow(({ server }) => server.id);
  const { value: servers = [] } = useAnswer('', () => callServers('servers.list', undefined));
  return (
    <>
      {[{ id: 'local', name: 'This computer' }, ...servers].map(({ id, name }) => (
        <MenuItem key={id} chosen={id === current} onChoose={() => attempt(callServers('servers.open', id))}>
          {name}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem onChoose={() => runCommand('servers')}>Servers…</MenuItem>
    </>
  );
}
