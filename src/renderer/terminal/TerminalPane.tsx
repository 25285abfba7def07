import './TerminalPane.css';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';
import { useChat } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { useSetting } from '../shell/window-store';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { Menu, MenuItem } from '../ui/Menu';
import { Screen } from './screen';
import { changeTab, closeTab, launch, LAUNCH_NAMES, noteTyped, type TerminalTab, useTerminals } from './terminal-store';

const LAUNCHERS = ['chat', 'shell', 'setup', 'model', 'whatsapp', 'signal'] as const;

export default function TerminalPane(): ReactNode {
  const { tabs, shownId, mode } = useTerminals();
  const isStored = useChat((chat) => chat.sessionId !== null);
  return (
    <div className="terminal-pane" hidden={mode !== 'terminal'}>
      <div className="terminal-bar">
        {tabs.map(({ id, name }) => (
          <span key={id} className="terminal-tab" data-shown={id === shownId}>
            <button
              type="button"
              className="text-button"
              aria-pressed={id === shownId}
              onClick={() => useTerminals.setState({ shownId: id })}
            >
              <span className="clipped">{name}</span>
            </button>
            <IconButton label={`Close ${name}`} icon={X} onClick={() => closeTab(id)} />
          </span>
        ))}
        <Menu trigger={<IconButton label="Launch" icon={Plus} />}>
          {isStored && <MenuItem onChoose={() => runCommand('continue-in-terminal')}>{LAUNCH_NAMES.resume}</MenuItem>}
          {LAUNCHERS.map((what) => (
            <MenuItem key={what} onChoose={() => launch(what)}>
              {LAUNCH_NAMES[what]}
            </MenuItem>
          ))}
        </Menu>
      </div>
      {tabs.map((tab) => (
        <TerminalView key={tab.id} tab={tab} shown={mode === 'terminal' && tab.id === shownId} />
      ))}
    </div>
  );
}

function TerminalView({ tab, shown }: { tab: TerminalTab; shown: boolean }): ReactNode {
  const { id, run, ended, toType } = tab;
  const element = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen | null>(null);
  const [ending, setEnding] = useState<Failure | number | null>(null);
  const finding = useTerminals((terminals) => terminals.finding && shown);
  const scale = useSetting('fontSize');

  const onEnd = useEffectEvent((how: Failure | number | null): void => {
    setEnding(how);
    changeTab(id, { ended: true });
    if (how === null || typeof how === 'number') tab.onExit?.(how);
  });
  useEffect(() => {
    const made = element.current && new Screen(id, element.current, onEnd);
    setScreen(made);
    return () => made?.dispose();
  }, [id]);
  useEffect(() => screen?.setScale(scale), [screen, scale]);
  const start = useEffectEvent(() => screen?.start(tab).catch((error: unknown) => onEnd(toFailure(error))));
  useEffect(() => void start(), [screen, run]);
  useEffect(() => (shown && !finding ? screen?.focus() : undefined), [screen, shown, finding, run]);
  const onTyped = useEffectEvent(() => noteTyped(tab));
  useEffect(() => (toType ? screen?.typeAtPrompt(toType, onTyped) : undefined), [screen, toType]);

  const restart = (
    <button type="button" className="button" onClick={() => changeTab(id, { run: run + 1, ended: false })}>
      Restart
    </button>
  );
  return (
    <div className="terminal-view" hidden={!shown}>
      {finding && (
        <search className="find">
          <input
            className="input"
            aria-label="Find in terminal"
            placeholder="Find in terminal"
            autoFocus
            onChange={({ target }) => screen?.find(target.value, 'typing')}
            onKeyDown={(event) => {
              if (isComposing(event.nativeEvent)) return;
              if (event.key === 'Enter') screen?.find(event.currentTarget.value, event.shiftKey ? 'later' : 'earlier');
              if (event.key === 'Escape') useTerminals.setState({ finding: false });
            }}
          />
        </search>
      )}
      <div className="terminal-screen" ref={element} />
      {ended && (
        <div className="terminal-end">
          {typeof ending === 'object' && ending ? (
            <FailureCard failure={ending}>{restart}</FailureCard>
          ) : (
            <>
              <p role="status">
                {ending === null ? 'The program was ended.' : `The program exited with code ${ending}.`}
              </p>
              {restart}
            </>
          )}
        </div>
      )}
    </div>
  );
}
