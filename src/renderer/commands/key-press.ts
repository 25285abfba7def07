// Names a key press as shortcuts are written, by what is printed on the key in the user's layout.
import type { Platform } from '#shared/platform';
import { isComposing } from '../ui/keys';

/** The part of a `KeyboardEvent` that is read. */
export interface KeyPress {
  key: string;
  code: string;
  keyCode: number;
  ctrlKey: boolean;
  metaKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
  isComposing: boolean;
  getModifierState(name: 'AltGraph'): boolean;
}

const SLASH_KEY_CODE = 191;

const OTHER_SCRIPT = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u;

/** The American labels, which the keyboards of other scripts have beside their own letters. */
const LATIN_LABELS: Record<string, string> = {
  Backquote: '`',
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Period: '.',
  Slash: '/',
};

/** Some layout needs Shift to type each of these, so Shift is no part of a shortcut that has one. */
const SHIFT_FREE = /^[\d,/+=-]$/;

const UNSHIFTED: Record<string, string> = { '>': '.', '{': '[', '}': ']' };

/** `CmdOrCtrl+K` as `pressedKeys` names it on this platform. */
export function onPlatform(keys: string, platform: Platform): string {
  return keys.replace('CmdOrCtrl', platform === 'darwin' ? 'Cmd' : 'Ctrl');
}

/** Such as `Ctrl+Shift+.`, `Cmd+Plus`, `Shift+N` or `Enter`. Null for a press that can only be typing. */
export function pressedKeys(event: KeyPress, platform: Platform): string | null {
  if (isComposing(event) || typesThirdLevel(event, platform)) return null;
  const { metaKey, ctrlKey, altKey } = event;
  const label = letterOf(event) ?? (metaKey || ctrlKey ? labelOf(event, platform) : typedBy(event));
  return [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt', label].filter(Boolean).join('+');
}

/** Windows has AltGr stand for Ctrl with Alt, so a Ctrl beside it says nothing. On Linux that Ctrl is really held. */
function typesThirdLevel(event: KeyPress, platform: Platform): boolean {
  const { ctrlKey, metaKey, altKey } = event;
  const hasAltGr = event.getModifierState('AltGraph');
  if (event.key.length > 1 && event.key !== 'Dead') return false;
  if (platform === 'darwin') return altKey && !ctrlKey && !metaKey;
  return platform === 'win32' ? hasAltGr || (ctrlKey && altKey) : hasAltGr && !ctrlKey;
}

function withShift({ shiftKey }: KeyPress, label: string): string {
  return shiftKey ? `Shift+${label}` : label;
}

/** The letter that is typed. In another script it is the Latin letter on the same key. */
function letterOf(event: KeyPress): string | null {
  const { key, code, keyCode } = event;
  if (/^[a-z]$/i.test(key)) return withShift(event, key.toUpperCase());
  if (/^\p{Script=Latin}$/u.test(key) || event.getModifierState('AltGraph')) return null;
  // Greek and Hebrew have punctuation on some letter keys, which only the key code tells from Dvorak's.
  const letter = OTHER_SCRIPT.test(key) ? code.replace('Key', '') : String.fromCharCode(keyCode);
  return /^[A-Z]$/.test(letter) ? withShift(event, letter) : null;
}

function typedBy(event: KeyPress): string {
  const { key } = event;
  if (key === '+' || key === '=') return 'Plus';
  return SHIFT_FREE.test(key) ? key : withShift(event, key);
}

/** With Ctrl or Cmd. Where the typed character is in no shortcut, the other one on its key counts. */
function labelOf(event: KeyPress, platform: Platform): string {
  const { key, code, keyCode, shiftKey } = event;
  if (event.getModifierState('AltGraph')) return typedBy(event);
  // Russian has its full stop and its comma on the key that is labelled with a slash.
  if (code === 'Slash' && keyCode === SLASH_KEY_CODE && /^[.,]$/.test(key)) return withShift(event, '/');
  if (OTHER_SCRIPT.test(key)) return withShift(event, LATIN_LABELS[code] ?? code.replace('Digit', ''));

  // With Cmd, macOS may report the character that the key has without Shift.
  const mayIgnoreShift = platform === 'darwin' && event.metaKey;
  // German has its slash above 7, and Swiss its plus above 1. Neither may pick an answer.
  if (mayIgnoreShift && shiftKey && /^[1-9]$/.test(key)) return `Shift+${key}`;
  if (SHIFT_FREE.test(key)) return typedBy(event);
  // French has the full stop above the semicolon, the slash above the colon, and its digits above other characters.
  if (code === 'Comma' && key === ';' && (!shiftKey || mayIgnoreShift)) return withShift(event, '.');
  if (code === 'Period' && key === ':') return shiftKey && !mayIgnoreShift ? 'Shift+.' : '/';
  if (code.startsWith('Digit') && !shiftKey) return code.slice(-1);
  // German has ` as a dead key. Many layouts have none without AltGr, so the key left of 1 stands for it too.
  if (code === 'Equal' && key === 'Dead' && shiftKey) return '`';
  if (code === 'Backquote') return withShift(event, '`');
  return withShift(event, (code !== 'IntlBackslash' && shiftKey && UNSHIFTED[key]) || key);
}
