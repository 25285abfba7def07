import type { Platform } from '#shared/platform';
import { commandOf, matches, zoomOf } from '../commands/bindings';
import { type KeyPress, pressedKeys } from '../commands/key-press';

/** xterm encodes the key, or the page and the browser have it, or we copy the selection, or we send `input`. */
export type KeyUse = { type: 'xterm' | 'page' | 'copy' } | { type: 'send'; input: string };

/** What Alt+Enter sends, which Hermes's prompt takes as a new line. */
const NEW_LINE = '\u001b\r';

const CONTROL_BITS = 0x1f;

export function terminalKeyUse(event: KeyPress, platform: Platform, hasSelection: boolean): KeyUse {
  const pressed = pressedKeys(event, platform);
  if (pressed === null) return { type: 'xterm' };
  if (pressed.endsWith('Shift+Enter')) return { type: 'send', input: NEW_LINE };
  if (hasSelection && matches(event, platform, 'CmdOrCtrl+C', 'CmdOrCtrl+Shift+C')) return { type: 'copy' };
  // The browser turns this into a paste, which xterm then brackets.
  if (matches(event, platform, 'CmdOrCtrl+V', 'CmdOrCtrl+Shift+V')) return { type: 'page' };
  // xterm takes AltGr for a dead key, and would drop the next control key or arrow.
  if (platform === 'linux' && event.key === 'AltGraph') return { type: 'page' };

  const command = commandOf(event, platform);
  // Function keys, and Ctrl with a letter, belong to the program, but for find.
  if (/^(F\d+|Ctrl\+[A-Z])$/.test(pressed) && command !== 'find') return { type: 'xterm' };
  if (command || zoomOf(event, platform)) return { type: 'page' };
  // xterm looks for these at their American places.
  if (event.ctrlKey && !event.altKey && !event.metaKey && /^[@[\\\]^_]$/.test(event.key))
    return { type: 'send', input: String.fromCharCode(event.key.charCodeAt(0) & CONTROL_BITS) };
  return { type: 'xterm' };
}
