import './Shortcuts.css';
import type { ReactNode } from 'react';
import { type Command, COMMANDS } from '#shared/commands';
import { REVIEW_KEYS } from '../changes/review-keys';
import { useSetting } from '../shell/window-store';
import { Dialog } from '../ui/Dialog';
import { keysLabel, shortcutOf } from './keyboard';

/** Any one of the keys does it. */
type Line = [label: string, ...keys: string[]];

const ofMenus = (...menus: Command['menu'][]): Line[] =>
  COMMANDS.flatMap(({ label, menu, keys, otherKeys }): Line[] =>
    keys && menus.includes(menu) ? [otherKeys ? [label, keys, otherKeys] : [label, keys]] : [],
  );

/** Keys that belong to one control are not in the command table, so they are listed here. */
function sections(sendKey: string): Record<string, Line[]> {
  return {
    General: [
      ...ofMenus('File', 'Edit', 'Help'),
      ['Zoom in, out, or back', 'CmdOrCtrl+Plus', 'CmdOrCtrl+-', 'CmdOrCtrl+0'],
    ],
    'Getting around': [...ofMenus('View'), ['Close a side pane that covers the chat', 'Esc']],
    Chat: [
      ...ofMenus('Chat'),
      ['Stop, unless a permission request waits', 'Esc'],
      ['Allow once', 'CmdOrCtrl+1'],
      ['Deny', 'CmdOrCtrl+2'],
      ['Answer a permission request or a question', 'CmdOrCtrl+1…9'],
    ],
    Composer: [
      ['Send', sendKey],
      ['New line in a message', 'Shift+Enter'],
      ['Recall an earlier prompt', 'Up'],
      ['List commands and skills', '/'],
      ['Find a file', '@'],
      ['Take the suggestion', 'Tab'],
      ['Close the suggestions, or cancel an edit', 'Esc'],
    ],
    'List of chats': [
      ['Move between chats', 'Up', 'Down'],
      ['Open the chat beside', 'CmdOrCtrl+Enter'],
      ['Show its menu', 'Shift+F10', 'Menu'],
      ['Select it', 'Shift+Space'],
      ['Extend the selection', 'Shift+Up', 'Shift+Down'],
      ['Select all', 'CmdOrCtrl+A'],
      ['Clear the selection', 'Esc'],
      ['Rename the chat in focus', 'F2'],
      ['Delete the chat in focus', 'Delete'],
      ['Undo an archive, while its message shows', 'CmdOrCtrl+Z'],
    ],
    'Hermes dialog': [
      ['Save a memory entry or SOUL.md', 'CmdOrCtrl+Enter'],
      ['Move between skills', 'Up', 'Down'],
      ['Read the skill', 'Enter'],
      ["Move between a chart's days", 'Left', 'Right'],
    ],
    Changes: REVIEW_KEYS.map(({ label, keys }) => [
      label.charAt(0).toUpperCase() + label.slice(1),
      ...keys.map((key) => key.replace('Arrow', '')),
    ]),
  };
}

export default function Shortcuts(): ReactNode {
  const sendKey = useSetting('sendKey') === 'enter' ? 'Enter' : 'CmdOrCtrl+Enter';
  return (
    <Dialog title="Keyboard shortcuts" wide>
      <div className="shortcuts" tabIndex={0}>
        <p className="quiet">
          The command palette ({shortcutOf('palette')}) has every action, also those without a key. Where your layout
          has no ` key, use the key left of 1.
        </p>
        {Object.entries(sections(sendKey)).map(([name, lines]) => (
          <section key={name}>
            <h3 className="label">{name}</h3>
            <dl className="facts">
              {lines.map(([label, ...keys]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{keysLabel(key)}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
