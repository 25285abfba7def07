import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { type CommandId, COMMANDS } from '#shared/commands';
import { callServers } from '../servers/link-store';
import { listing } from '../sessions/listing';
import { openChat } from '../sessions/navigation';
import { callSessions, useSessions } from '../sessions/session-store';
import { Dialog } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-store';
import { isComposing } from '../ui/keys';
import { OptionList } from '../ui/OptionList';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { keysLabel } from './keyboard';

interface Entry {
  label: string;
  aside: string;
  go: () => void;
}

const MAX_ENTRIES = 80;

export default function Palette({ run }: { run: (id: CommandId) => void }): ReactNode {
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const chats = listing(useSessions());
  const { value: servers = [] } = useAnswer('', () => callServers('servers.list', undefined));
  const { value: hits = [] } = useAnswer(query, () => callSessions('sessions.search', query.slice(0, 500)), 150);
  const older = hits.filter(({ chat }) => !chats.some(({ sessionId }) => sessionId === chat.sessionId));

  const words = query.toLowerCase().split(/\s+/);
  const entries: Entry[] = [
    ...COMMANDS.filter(({ id }) => id !== 'palette').map(({ id, label, keys }) => ({
      label,
      aside: keys ? keysLabel(keys) : '',
      go: () => run(id),
    })),
    ...chats.map(({ title, chatId }) => ({ label: title, aside: 'Chat', go: () => openChat(chatId) })),
    ...older.map(({ chat }) => ({
      label: chat.title,
      aside: 'Chat',
      go: () => openChat(chat.chatId ?? chat.sessionId),
    })),
    ...[{ id: 'local', name: 'This computer' }, ...servers].map(({ id, name }) => ({
      label: name,
      aside: 'Server',
      go: () => attempt(callServers('servers.open', id)),
    })),
  ]
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .slice(0, MAX_ENTRIES);

  const choose = (entry: Entry | undefined): void => {
    if (!entry) return;
    closeDialog();
    // The dialog first gives the focus back, and the command may then move it.
    requestAnimationFrame(() => setTimeout(entry.go));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isComposing(event.nativeEvent) || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setActive((active + step + entries.length) % (entries.length || 1));
    else choose(entries[active]);
  };
  return (
    <Dialog title="Command palette">
      <input
        className="input"
        role="combobox"
        aria-label="Action, chat or server"
        aria-expanded={entries.length > 0}
        aria-controls="palette"
        aria-activedescendant={entries.length > 0 ? `palette-${active}` : undefined}
        placeholder="Action, chat or server"
        autoFocus
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      {entries.length === 0 ? (
        <p className="quiet">Nothing has that name.</p>
      ) : (
        <OptionList id="palette" name="Results" options={entries} active={active} onChoose={choose}>
          {({ label, aside }) => (
            <>
              <span className="clipped">{label}</span>
              <small>{aside}</small>
            </>
          )}
        </OptionList>
      )}
    </Dialog>
  );
}
