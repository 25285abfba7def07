import './TerminalPane.css';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useChat, useChatStore } from '../chat/chat-store';
import { useIsFocused } from '../chat/watched-chats';
import { runCommand } from '../commands/actions';
import { changePanes } from '../shell/pane-focus';
import { useSetting } from '../shell/window-store';
import { useDarkScheme } from '../ui/color-scheme';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { Menu, MenuItem } from '../ui/Menu';
import { paletteFor } from './colors';
import type { Screen } from './screen';
import { showScreen, startProgram } from './screens';
import {
  changeTerminals,
  closeTab,
  type Ending,
  launch,
  LAUNCH_NAMES,
  noteTyped,
  restartTab,
  type TerminalTab,
  useTerminalsOf,
} from './terminal-store';

const LAUNCHERS = ['chat', 'shell', 'setup', 'model', 'whatsapp', 'signal'] as const;

/** The terminals of the chat of the nearest `ChatContext`. */
export default function TerminalPane(): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const isStored = useChat(({ sessionId }) => sessionId !== null);
  const { tabs, shownId, finding } = useTerminalsOf(chatId, (terminals) => terminals);
  const shown = tabs.find(({ id }) => id === shownId);
  return (
    <div className="terminal-pane">
      <div className="terminal-bar">
        {tabs.map((tab) => (
          <span key={tab.id} className="terminal-tab" data-shown={tab === shown}>
            <button
              type="button"
              className="text-button"
              aria-pressed={tab === shown}
              onClick={() => changeTerminals(chatId, { shownId: tab.id })}
            >
              <span className="clipped">{tab.name}</span>
            </button>
            <IconButton label={`Close ${tab.name}`} icon={X} onClick={() => changePanes(() => closeTab(tab))} />
          </span>
        ))}
        <Menu trigger={<IconButton label="Launch" icon={Plus} />}>
          {isStored && (
            <MenuItem onChoose={() => runCommand('continue-in-terminal', chat)}>{LAUNCH_NAMES.resume}</MenuItem>
          )}
          {LAUNCHERS.map((what) => (
            <MenuItem key={what} onChoose={() => launch(what, chat)}>
              {LAUNCH_NAMES[what]}
            </MenuItem>
          ))}
        </Menu>
      </div>
      {shown && <TerminalView key={shown.id} tab={shown} finding={finding} />}
    </div>
  );
}

function TerminalView({ tab, finding }: { tab: TerminalTab; finding: boolean }): ReactNode {
  const { run, ending, toType } = tab;
  const element = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen | null>(null);
  const scale = useSetting('fontSize');
  const palette = paletteFor(tab.launch, useDarkScheme());
  const isFocused = useIsFocused();

  const show = useEffectEvent(() => setScreen(element.current && showScreen(tab, element.current, palette)));
  useEffect(() => show(), []);
  useEffect(() => screen?.setScale(scale), [screen, scale]);
  useEffect(() => screen?.setPalette(palette), [screen, palette]);
  const start = useEffectEvent(() => screen && startProgram(tab));
  useEffect(() => void start(), [screen, run]);
  const takeKeys = useEffectEvent(() => isFocused && !finding && screen?.focus());
  useEffect(() => void takeKeys(), [screen, finding, run]);
  const onTyped = useEffectEvent(() => noteTyped(tab));
  useEffect(() => (toType ? screen?.typeAtPrompt(toType, onTyped) : undefined), [screen, toType]);

  return (
    <div className="terminal-view" style={{ background: palette.theme.background }}>
      {finding && (
        <search className="find">
          <input
            className="input"
            aria-label="Find in terminal"
            placeholder="Find in terminal"
            autoFocus={isFocused}
            onChange={({ target }) => screen?.find(target.value, 'typing')}
            onKeyDown={(event) => {
              if (isComposing(event.nativeEvent)) return;
              if (event.key === 'Enter') screen?.find(event.currentTarget.value, event.shiftKey ? 'later' : 'earlier');
              if (event.key === 'Escape') changeTerminals(tab.chatId, { finding: false });
            }}
          />
        </search>
      )}
      <div className="terminal-place" ref={element} />
      {ending && <Ended ending={ending} onRestart={() => restartTab(tab)} />}
    </div>
  );
}

function Ended({ ending, onRestart }: { ending: Ending; onRestart: () => void }): ReactNode {
  const restart = (
    <button type="button" className="button" onClick={onRestart}>
      Restart
    </button>
  );
  return (
    <div className="terminal-end">
      {'failure' in ending ? (
        <FailureCard failure={ending.failure}>{restart}</FailureCard>
      ) : (
        <>
          <p role="status">
            {ending.code === null ? 'The program was ended.' : `The program exited with code ${ending.code}.`}
          </p>
          {restart}
        </>
      )}
    </div>
  );
}
